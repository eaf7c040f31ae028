FROM node:22.20.0-bookworm-slim AS base
# Temporal's native client checks TLS against the system's certificates.
RUN apt-get update && apt-get install --yes --no-install-recommends ca-certificates && rm -rf /var/lib/apt/lists/*
WORKDIR /app

FROM base AS build
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts
COPY . .
RUN node scripts/build.mjs && npm prune --omit=dev --ignore-scripts

FROM base
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/package.json /app/LICENSE ./
COPY --from=build /app/data data
COPY --from=build /app/examples examples
COPY --from=build /app/migrations migrations
COPY --from=build /app/dist dist
USER node
ENV NODE_ENV=production RINGTRUE_API_HOST=0.0.0.0
EXPOSE 4100 4101 4103
ENTRYPOINT ["node", "/app/dist/src/cli/main.js"]
CMD ["--help"]

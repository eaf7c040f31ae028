# Ringtrue on one host. docs/deploying.md says what goes in .env.
name: ringtrue

x-health: &health
  interval: 5s
  timeout: 5s
  retries: 12
  start_period: 30s

x-logging: &logging
  driver: local

x-service: &service
  restart: unless-stopped
  logging: *logging

x-ringtrue: &ringtrue
  build: .
  init: true
  logging: *logging
  env_file:
    - path: .env
      required: false
  environment:
    DATABASE_URL: postgres://ringtrue:${POSTGRES_PASSWORD:?set it in .env}@postgres:5432/ringtrue
    REDIS_URL: redis://:${REDIS_PASSWORD:?set it in .env}@redis:6379
    TEMPORAL_ADDRESS: temporal:7233
    RINGTRUE_TEMPORAL_UI_URL: http://127.0.0.1:8233
    # These are the addresses inside a container. The same names in .env choose what the host publishes.
    RINGTRUE_RELAY_HOST: 0.0.0.0
    RINGTRUE_RELAY_PORT: 4100
    RINGTRUE_API_HOST: 0.0.0.0
    RINGTRUE_API_PORT: 4101
    RINGTRUE_HEALTH_PORT: 4103

x-role: &role
  <<: [*ringtrue, *service]
  depends_on:
    migrate: { condition: service_completed_successfully }
    temporal-namespace: { condition: service_completed_successfully }
    redis: { condition: service_healthy }
  healthcheck:
    <<: *health
    test:
      - CMD
      - node
      - -e
      - "fetch('http://127.0.0.1:4103/readyz').then((reply) => process.exit(reply.ok ? 0 : 1))"

x-temporal-tools: &temporal-tools
  image: temporalio/admin-tools:1.31.0
  entrypoint: [sh]
  logging: *logging
  volumes:
    - ./deploy/temporal:/setup:ro

services:
  relay:
    <<: *role
    command: [relay]
    ports:
      - ${RINGTRUE_RELAY_HOST:-0.0.0.0}:${RINGTRUE_RELAY_PORT:-4100}:4100

  api:
    <<: *role
    command: [api]
    ports:
      - 127.0.0.1:${RINGTRUE_API_PORT:-4101}:4101

  worker:
    <<: *role
    command: [worker]
    # A worker that is told to stop sees its calls to their end, and a call may last ten minutes.
    stop_grace_period: 12m

  migrate:
    <<: *ringtrue
    command: [migrate]
    depends_on:
      postgres: { condition: service_healthy }

  postgres:
    <<: *service
    image: postgres:17.6-bookworm
    command: [postgres, -c, max_connections=300, -c, shared_buffers=256MB, -c, jit=off]
    shm_size: 256mb
    environment:
      POSTGRES_USER: ringtrue
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      <<: *health
      # Over TCP, which the image does not open until its first setup is done.
      test: [CMD, pg_isready, --host=127.0.0.1, --port=5432, --username=ringtrue]

  redis:
    <<: *service
    image: redis:7.4.6-bookworm
    # Nothing is saved: all of it is rebuilt from Postgres.
    command: [redis-server, --port, '6379', --save, '', --requirepass, '${REDIS_PASSWORD:?set it in .env}']
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it in .env}
    healthcheck:
      <<: *health
      test: [CMD, redis-cli, -e, -p, '6379', ping]

  temporal-schema:
    <<: *temporal-tools
    command: [/setup/schema.sh]
    environment:
      SQL_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    depends_on:
      postgres: { condition: service_healthy }

  temporal:
    <<: *service
    image: temporalio/server:1.31.0
    environment:
      DB: postgres12
      DB_PORT: 5432
      POSTGRES_SEEDS: postgres
      POSTGRES_USER: ringtrue
      POSTGRES_PWD: ${POSTGRES_PASSWORD:?set it in .env}
      BIND_ON_IP: 0.0.0.0
      # This can never be changed once the server has run.
      NUM_HISTORY_SHARDS: 128
      DYNAMIC_CONFIG_FILE_PATH: /setup/dynamic-config.yaml
      LOG_LEVEL: warn
    volumes:
      - ./deploy/temporal:/setup:ro
    depends_on:
      temporal-schema: { condition: service_completed_successfully }
    healthcheck:
      <<: *health
      test: [CMD, nc, -z, 127.0.0.1, '7233']

  temporal-namespace:
    <<: *temporal-tools
    command: [/setup/namespace.sh]
    environment:
      TEMPORAL_ADDRESS: temporal:7233
      TEMPORAL_NAMESPACE: ${TEMPORAL_NAMESPACE:-default}
    depends_on:
      temporal: { condition: service_healthy }

  temporal-ui:
    <<: *service
    image: temporalio/ui:2.49.1
    environment:
      TEMPORAL_ADDRESS: temporal:7233
    ports:
      - 127.0.0.1:8233:8080
    depends_on:
      temporal: { condition: service_healthy }
    healthcheck:
      <<: *health
      test: [CMD, wget, -q, -O, /dev/null, 'http://127.0.0.1:8080/']

  simulator:
    <<: *service
    profiles: [simulator]
    build: .
    init: true
    command:
      - simulator
      - --host=0.0.0.0
      - --port=4102
      - --api-key=simulated
      - --webhook-url=http://relay:4100/webhook/telnyx
    healthcheck:
      <<: *health
      test:
        - CMD
        - node
        - -e
        - fetch('http://127.0.0.1:4102/').then(() => process.exit(0))

  prometheus:
    <<: *service
    profiles: [monitoring]
    image: prom/prometheus:v3.5.0
    ports:
      - 127.0.0.1:9090:9090
    volumes:
      - ./deploy/prometheus:/etc/prometheus:ro
      - prometheus:/prometheus
    healthcheck:
      <<: *health
      test: [CMD, wget, -q, -O, /dev/null, 'http://127.0.0.1:9090/-/ready']

  grafana:
    <<: *service
    profiles: [monitoring]
    image: grafana/grafana:12.1.1
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?set it in .env}
      GF_ANALYTICS_REPORTING_ENABLED: 'false'
    ports:
      - 127.0.0.1:3000:3000
    volumes:
      - ./deploy/grafana/provisioning:/etc/grafana/provisioning:ro
      - ./deploy/grafana/ringtrue.json:/etc/grafana/dashboards/ringtrue.json:ro
      - grafana:/var/lib/grafana
    depends_on:
      prometheus: { condition: service_healthy }
    healthcheck:
      <<: *health
      test: [CMD, wget, -q, -O, /dev/null, 'http://127.0.0.1:3000/api/health']

volumes:
  postgres:
  prometheus:
  grafana:

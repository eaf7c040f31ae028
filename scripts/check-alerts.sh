#!/usr/bin/env bash
# Checks the Prometheus configuration and tests its alert rules. Without promtool on PATH, it borrows Debian's.
set -euo pipefail
cd "$(dirname "$0")/.."

if ! command -v promtool >/dev/null; then
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  apt-cache show prometheus >/dev/null 2>&1 || apt-get update -qq
  # Unpacked rather than installed, which would start a server.
  (cd "$scratch" && apt-get download -qq -o APT::Sandbox::User="$(id -un)" prometheus && dpkg -x prometheus_*.deb .)
  PATH="$scratch/usr/bin:$PATH"
fi
promtool check config deploy/prometheus/prometheus.yml
promtool test rules test/monitoring/alert-rules.yml

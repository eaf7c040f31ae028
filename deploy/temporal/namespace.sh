#!/bin/sh
# Creates the namespace if it is missing, and waits until the server's caches know of it. Safe to run again.
set -eu

for _attempt in $(seq 60); do
  if temporal workflow count --namespace "$TEMPORAL_NAMESPACE"; then exit 0; fi
  temporal operator namespace create --namespace "$TEMPORAL_NAMESPACE" --retention 72h || sleep 1
done
echo "The namespace $TEMPORAL_NAMESPACE could not be created." >&2
exit 1

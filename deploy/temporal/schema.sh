#!/bin/sh
# Creates Temporal's two databases, or brings their schemas up to date. Safe to run again.
set -eu

prepare() {
  sql="temporal-sql-tool --plugin postgres12 --ep postgres -p 5432 -u ringtrue --db $1"
  $sql create
  $sql setup-schema -v 0.0
  $sql update-schema -d "/etc/temporal/schema/postgresql/v12/$2/versioned"
}

prepare temporal temporal
prepare temporal_visibility visibility

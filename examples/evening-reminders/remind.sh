#!/bin/sh
# Run it from cron, as often as you like. Each day's reminders are one campaign, which a later run brings up to date.
set -eu
cd "$(dirname "$0")"
export TZ=America/New_York
day=$(date -d tomorrow +%F 2>/dev/null || date -v+1d +%F)

# Put your practice system's export here. This stand-in moves the sample bookings to tomorrow.
sed "s/TOMORROW/$day/" bookings.csv >tomorrow.csv

# Exit code 3 means that everyone has been reminded and nothing has changed, and 5 that there is nobody to remind.
ringtrue campaign start campaign.yaml --key "reminders-$day" "$@" || { code=$?; [ $code = 3 ] || [ $code = 5 ]; }

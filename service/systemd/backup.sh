#!/bin/sh
# Saves a snapshot of Redis in the folder that is named. REDIS_CLI_OPTIONS says where Redis is.
set -eu
umask 077 # A snapshot holds every hidden card.
cd "$1"

# The snapshot gets its name only once it is whole, and old ones are deleted only after that.
# So a backup that fails leaves nothing that looks like one, and costs no earlier one.
trap 'rm -f unfinished' EXIT
redis-cli $REDIS_CLI_OPTIONS --rdb unfinished
mv unfinished "$(date -u +%Y-%m-%dT%H%M%SZ).rdb"
find . -maxdepth 1 -name '????-??-??T??????Z.rdb' -mtime +13 -delete

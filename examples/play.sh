#!/bin/sh
# A whole game against a bot, in curl and jq: play.sh [URL]
set -eu
API=${1:-http://localhost:8000}/v1

TOKEN=$(curl -fsS "$API/players" -d name=Ada | jq -er .token)
call() { curl -fsS --retry 5 --oauth2-bearer "$TOKEN" "$@"; }

GAME=$(call "$API/games?after=0" -H "Idempotency-Key: my-first-game" -d '{"bots": ["medium"]}')
field() { printf '%s' "$GAME" | jq -r "$1"; }

while field '.events[].text' && [ "$(field .status)" = playing ]; do
  # Ask for the rank that we hold most of. The key makes curl's retries safe.
  RANK=$(field '.you.hand | map(.[:-1]) | group_by(.) | max_by(length)[0]')
  GAME=$(call "$API/games/$(field .id)/ask" -H "Idempotency-Key: move-$(field .version)" -d "rank=$RANK")
done

field '.seats[] | "\(.name): \(.books | length) books"'

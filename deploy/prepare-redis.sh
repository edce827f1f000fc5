#!/bin/sh
# Usage: prepare-redis.sh [FILE [PORT]]
#
# Make this machine's Redis sync every write and ask for a password, and write its address to FILE
# for pegboard.service. Redis keeps running, and keeps its data. See docs/deploy.md.
set -eu
file=${1:-/etc/pegboard/store}
port=${2:-6379}

redis() { redis-cli -e -h 127.0.0.1 -p "$port" "$@"; }
status() { redis info persistence | grep -q "^$1"; }
fail() { echo "$1" >&2; exit 1; }

unset REDISCLI_AUTH
case $(redis ping 2>&1) in
PONG) ;;
*NOAUTH*) fail "Redis has a password already, and nothing was changed. See that $file has the line
PEGBOARD_STORE=redis://:PASSWORD@127.0.0.1:$port" ;;
*) fail "No Redis answers at 127.0.0.1:$port. Install and start redis-server." ;;
esac

# Turn appendonly on while Redis runs. Editing redis.conf and restarting would empty the store.
redis config set appendonly yes >/dev/null
while status aof_rewrite_scheduled:1 || status aof_rewrite_in_progress:1; do sleep 0.1; done
status aof_last_bgrewrite_status:ok || fail "Redis could not write its data to disk. See its log."
redis config set appendfsync always >/dev/null
redis config set maxmemory-policy noeviction >/dev/null
redis config set stream-node-max-bytes 512 >/dev/null
redis config rewrite >/dev/null || fail "Redis could not save its settings. Let it write redis.conf."

# The password is never passed as an argument, because other users can see a program's arguments.
password=$(od -An -N32 -tx1 /dev/urandom | tr -d ' \n')
mkdir -p "$(dirname "$file")"
install -m 600 /dev/null "$file"
echo "PEGBOARD_STORE=redis://:$password@127.0.0.1:$port" >"$file"
printf %s "$password" | redis -x config set requirepass >/dev/null
export REDISCLI_AUTH="$password"
redis config rewrite >/dev/null
echo "Redis now syncs every write and has a password, which is in $file."

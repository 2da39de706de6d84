#!/bin/sh
# Runs an image under ToolHive, in the foreground: toolhive.sh bridge|headless [NAME [PORT]]
set -eu
cd "$(dirname "$0")"
target=${1:-}
name=${2:-tabwright}
port=${3:-3210}

stop() {
  echo "$1" >&2
  exit 2
}

case $target in
  bridge) set -- --publish 9876:9876 ;;
  headless) set -- ;;
  *) stop "Name the image to run: bridge or headless." ;;
esac
[ -f .env ] || stop "Copy $PWD/.env.example to .env, and put a token in it."

# A workload that is left from before a restart still holds the name.
thv rm "$name" >/dev/null 2>&1 || true
# An isolated container could neither be dialled by the extension nor open pages by itself.
exec thv run --foreground --name "$name" --transport streamable-http --target-port 3210 --proxy-port "$port" \
  --isolate-network=false --env-file "$PWD/.env" "$@" "tabwright:$target"

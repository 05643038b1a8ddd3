#!/usr/bin/env bash
# Builds the corpus, the peers and Ingot, measures them, and rewrites the tables of docs/performance.md.
# Its arguments go to report.py. What it builds stays in bench/_work, for the next run.
set -euo pipefail
bench=$(cd "$(dirname "$0")" && pwd)
work=$bench/_work
"$bench/build.sh" "$work/corpus"
"$bench/build_further.sh" "$work/further"
"$bench/peers.sh" "$work/peers"
"$bench/build_wasm3.sh" "$work/wasm3" "$work/peers"
go build -C "$bench/.." -o "$work/ingot" ./cmd/ingot
"$bench/report.py" "$work/corpus" "$work/peers" --ingot "$work/ingot" --update "$bench/../docs/performance.md" "$@"

#!/usr/bin/env bash
# Measures what object files cost a C host, and checks SQLite as a reactor against native SQLite.
# CORPUS is what build.sh made. The files go in WORK.
set -euo pipefail
src=$(cd "$(dirname "$0")/embedding" && pwd)
corpus=$(realpath "${1:?usage: embedding.sh CORPUS WORK [INGOT]}")
ingot=$(realpath "$(command -v "${3:-ingot}")")
mkdir -p "${2:?usage: embedding.sh CORPUS WORK [INGOT]}" && cd "$2"

sqlite=(-w -I"$corpus" -DNDEBUG -DSQLITE_OS_OTHER -DSQLITE_THREADSAFE=0 -DSQLITE_TEMP_STORE=3 -DSQLITE_OMIT_LOAD_EXTENSION)
exports=(malloc free sqlite3_{open,prepare_v2,step,finalize,column_count,column_text,column_bytes})
[[ -f db.wasm ]] || clang-19 --target=wasm32-wasi -mexec-model=reactor -O2 "${sqlite[@]}" "${exports[@]/#/-Wl,--export=}" \
  -Wl,-z,stack-size=1048576,--strip-debug "$corpus/sqlite3.c" "$src/sqlite_vfs.c" -o db.wasm
[[ -f native.o ]] || gcc -c "${sqlite[@]}" "$corpus/sqlite3.c" -o native.o

for checks in guard explicit; do
  echo "== --bounds-checks $checks"
  "$ingot" build "$src/small.wat" --emit object --bounds-checks $checks
  gcc -O2 -I. "$src/costs.c" small.o -o costs
  ./costs
  "$ingot" build db.wasm --emit object --bounds-checks $checks
  gcc -O2 -I. -I"$corpus" "$src/sqlite_host.c" "$src/sqlite_vfs.c" db.o native.o -lm -o sqlite_host
  ./sqlite_host
done

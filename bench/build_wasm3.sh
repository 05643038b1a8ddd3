#!/usr/bin/env bash
# Builds the programs for WebAssembly 3.0 into DIR. Needs clang-19, lld-19, libxxhash-dev and the PEERS of peers.sh.
set -euo pipefail
bench=$(cd "$(dirname "$0")" && pwd)
src=$bench/wasm3
out=${1:?usage: build_wasm3.sh DIR PEERS}
peers=${2:?usage: build_wasm3.sh DIR PEERS}
mkdir -p "$out/include"
ln -sf /usr/include/xxhash.h "$out/include"

for name in trees throws churn; do
  "$peers/bin/wasmtime" assemble "$src/$name.wat" "$out/$name.wasm"
done

PATH=/usr/bin:/bin # clang runs any wasm-opt that it finds
flags=(-O2 -nostdlib -mbulk-memory)
clang-19 --target=wasm32 "${flags[@]}" -matomics "$src/threads.c" -o "$out/threads.wasm" \
  -Wl,--shared-memory,--import-memory,--export-memory,--max-memory=16777216

for source in "$bench"/programs/{search,hash}.c "$src/bytecode.c"; do
  name=$(basename "$source" .c)
  [[ $name == bytecode ]] && tail_calls=(-mtail-call) || tail_calls=()
  for bits in 32 64; do
    clang-19 --target=wasm$bits "${flags[@]}" "${tail_calls[@]}" -I"$src/libc" -I"$out/include" \
      -Wl,-z,stack-size=1048576 "$source" "$src/libc/libc.c" -o "$out/$name$bits.wasm"
  done
done

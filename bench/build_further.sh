#!/usr/bin/env bash
# Builds a second corpus into DIR, from other languages and libraries, to check that gains are general.
# Needs what build.sh does, and Debian's rustc and libstd-rust-dev-wasm32.
set -euo pipefail
bench=$(cd "$(dirname "$0")" && pwd)
src=$bench/further
mkdir -p "${1:?usage: build_further.sh DIR}" && cd "$1"
cp -f "$src/workloads.json" .

for name in collections interpreter; do
  [[ -f $name.wasm ]] || /usr/bin/rustc -O --edition 2021 --target wasm32-wasi -C strip=debuginfo "$src/$name.rs"
done
GOOS=wasip1 GOARCH=wasm go build -o deflate.wasm "$src/deflate/main.go"

flags=(--target=wasm32-wasi -O2 -w -DNDEBUG -mbulk-memory -mnontrapping-fptoint '-Wl,-z,stack-size=1048576,--strip-debug')
[[ -f raytrace.wasm ]] || clang++-19 "${flags[@]}" -std=c++17 -fno-exceptions "$src/raytrace.cpp" -o raytrace.wasm
if [[ ! -f zstd.wasm ]]; then
  zstd=$(go mod download -json github.com/DataDog/zstd@v1.5.7 | python3 -c 'import json, sys; print(json.load(sys.stdin)["Dir"])')
  clang-19 "${flags[@]}" -I"$zstd" "$src/zstd.c" -o zstd.wasm \
    "$zstd"/{entropy_common,error_private,fse_*,hist,huf_*,xxhash}.c "$zstd"/zstd_[!v]*.c
fi

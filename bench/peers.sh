#!/usr/bin/env bash
# Installs the peers into DIR/bin: wazero, Wasmtime, Wasmer (Cranelift and LLVM), Node.js, wabt and binaryen.
# Needs Go, gcc, micromamba and Debian's libsimde-dev (for wasm2c's SIMD).
set -euo pipefail
src=$(cd "$(dirname "$0")/peers" && pwd)
mkdir -p "$(dirname "${1:?usage: peers.sh DIR}")"
[[ -x $1/bin/wasmer ]] || micromamba create -y -q -p "$1" -c conda-forge wasmer=7.0.1 wabt=1.0.40 binaryen
[[ -x $1/bin/node ]] || { micromamba create -y -q -p "$1/node" -c conda-forge nodejs=26 && ln -s ../node/bin/node "$1/bin"; }
cd "$1"
GOBIN=$PWD/bin go install github.com/tetratelabs/wazero/cmd/wazero@v1.12.0
go build -C "$src/wasmtime" -o "$PWD/bin/wasmtime" .

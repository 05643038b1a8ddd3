module github.com/ingot-wasm/ingot/bench/peers/wasmtime

go 1.26

require github.com/bytecodealliance/wasmtime-go/v48 v48.0.0

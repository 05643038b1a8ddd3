module github.com/ingot-wasm/ingot/bench/peers/wasmtime

go 1.26

require github.com/bytecodealliance/wasmtime-go/v39 v39.0.1

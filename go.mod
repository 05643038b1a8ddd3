module github.com/ingot-wasm/ingot

go 1.26

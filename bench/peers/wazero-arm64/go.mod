// wazero offers only the host's compiler. A module path below wazero's own may
// import its AArch64 back end, which runs on any host.
module github.com/tetratelabs/wazero/arm64size

go 1.26

require github.com/tetratelabs/wazero v1.12.0

require golang.org/x/sys v0.44.0 // indirect

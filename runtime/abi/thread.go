package abi

// MaxThreads is how many threads of a command may be alive at once, the main one
// included. It is a power of two.
const MaxThreads = 8192

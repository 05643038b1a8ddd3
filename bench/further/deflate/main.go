// Command deflate is a benchmark of compression, hashing, maps and sorting.
package main

import (
	"bytes"
	"compress/flate"
	"crypto/sha256"
	"fmt"
	"io"
	"slices"
	"strconv"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func main() {
	var text []byte
	counts := map[uint32]int{}
	numbers := make([]uint32, 600_000)
	state := uint32(1)
	for i := range numbers {
		state = state*1664525 + 1013904223
		numbers[i] = state >> 8
		counts[state>>20]++
		text = append(strconv.AppendUint(text, uint64(state>>22), 10), ' ')
	}
	slices.Sort(numbers)

	var packed bytes.Buffer
	writer := must(flate.NewWriter(&packed, flate.DefaultCompression))
	must(must(writer.Write(text)), writer.Close())
	size, digest := packed.Len(), sha256.New()
	for range 8 {
		must(io.Copy(digest, flate.NewReader(bytes.NewReader(packed.Bytes()))))
	}

	fmt.Printf("%d %d %d %x\n", size, len(counts), numbers[1000], digest.Sum(nil))
}

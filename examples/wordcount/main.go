// Wordcount counts the lines, words and bytes of files. Compiled by Ingot, it
// can open only those beneath the directories that it was granted:
//
//	GOOS=wasip1 GOARCH=wasm go build -o wordcount.wasm ./examples/wordcount
//	ingot build wordcount.wasm --dir .
//	./wordcount README.md
package main

import (
	"bytes"
	"fmt"
	"os"
)

func main() {
	if len(os.Args) < 2 {
		fmt.Fprintln(os.Stderr, "usage: wordcount FILE...")
		os.Exit(2)
	}
	status := 0
	for _, name := range os.Args[1:] {
		text, err := os.ReadFile(name)
		if err != nil {
			fmt.Fprintln(os.Stderr, "wordcount:", err)
			status = 1
			continue
		}
		fmt.Println(bytes.Count(text, []byte("\n")), len(bytes.Fields(text)), len(text), name)
	}
	os.Exit(status)
}

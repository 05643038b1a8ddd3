// Package text reads and writes the WebAssembly text format: modules (.wat) and
// test scripts (.wast).
//
// [Load] takes a module in either format, [ParseScript] a script, and [Format]
// prints a module. Text is translated to the binary format and then goes
// through the same decoder and validator as any other input, whose errors are
// traced back to a line. No part of it recurses on the input's depth.
//
// It is a compiler internal, not an offered API: it may change in any release.
package text

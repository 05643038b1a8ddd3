//go:build ingot

// Command cgo calls ../calc/calc.wat, compiled to an object file, from Go.
//
// The build tag keeps it out of ./... until calc.o has been generated.
package main

//go:generate go run github.com/ingot-wasm/ingot/cmd/ingot build ../calc/calc.wat --emit object -o calc.o

/*
#cgo LDFLAGS: ${SRCDIR}/calc.o
#include "calc.h"

extern int report(calc_instance *, void *, int32_t);
*/
import "C"

import (
	"errors"
	"fmt"
	"log"
	"unsafe"
)

//export report
func report(m *C.calc_instance, user unsafe.Pointer, total C.int32_t) C.int {
	fmt.Println("so far:", total)
	return C.INGOT_OK
}

func trapError(code C.int) error {
	if code == C.INGOT_OK {
		return nil
	}
	return errors.New(C.GoString(C.calc_trap_message(code)))
}

func sum(m *C.calc_instance, numbers []byte) (int, error) {
	var size C.size_t
	memory := C.calc_memory(m, &size)
	copy(unsafe.Slice((*byte)(memory), size), numbers)
	var total C.int32_t
	err := trapError(C.calc_sum(m, 0, C.int32_t(len(numbers)), &total))
	return int(total), err
}

func main() {
	imports := C.calc_imports{env_report: (*[0]byte)(C.report)}
	var m *C.calc_instance
	if err := trapError(C.calc_new(&imports, &m)); err != nil {
		log.Fatal(err)
	}
	defer C.calc_free(m)

	fmt.Println("1 / 0:", trapError(C.calc_divide(m, 1, 0, nil, nil)))
	fmt.Println("far away:", trapError(C.calc_sum(m, 1<<30, 1, nil)))
	total, err := sum(m, []byte{10, 20, 30})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("sum:", total)

	// Go's own faults still become panics.
	defer func() { fmt.Println("recovered:", recover()) }()
	var missing *int
	fmt.Println(*missing)
}

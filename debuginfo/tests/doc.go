// Package tests builds real programs, and reads them with gdb, addr2line and perf.
package tests

// As much of a C library as search.c, hash.c and bytecode.c use, since Debian has none for wasm64.
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

// WASI's addresses are 32 bits whatever the memory's are.
#define LOW(pointer) ((uint32_t)(uintptr_t)(pointer))
__attribute__((import_module("wasi_snapshot_preview1"), import_name("fd_write")))
int fd_write(int fd, uint32_t vectors, int count, uint32_t written);

// It knows %d and %x, with l or ll and a width that zeros fill, for numbers that are not negative.
int printf(const char *format, ...) {
  char line[256], *end = line;
  va_list values;
  va_start(values, format);
  for (; *format; format++) {
    if (*format != '%') {
      *end++ = *format;
      continue;
    }
    int width = 0, longs = 0, digits = 0;
    while (*++format <= '9') width = 10 * width + *format - '0';
    for (; *format == 'l'; format++) longs++;
    uint64_t n = longs == 2 ? va_arg(values, uint64_t) : longs ? va_arg(values, unsigned long) : va_arg(values, unsigned);
    unsigned base = *format == 'x' ? 16 : 10;
    char reversed[20];
    do reversed[digits++] = "0123456789abcdef"[n % base];
    while ((n /= base) || digits < width);
    while (digits) *end++ = reversed[--digits];
  }
  va_end(values);
  uint32_t vector[] = {LOW(line), end - line}, written;
  fd_write(1, LOW(vector), 1, LOW(&written));
  return written;
}

void *calloc(size_t count, size_t size) {
  enum { PAGE = 65536 };
  static uintptr_t next;
  if (!next) next = __builtin_wasm_memory_size(0) * PAGE;
  void *block = (void *)next;
  next += (count * size + 7) & -8;
  while (next > __builtin_wasm_memory_size(0) * PAGE)
    if (__builtin_wasm_memory_grow(0, 16) == SIZE_MAX) __builtin_trap();
  return block;
}

static void swap(char *a, char *b, size_t size) {
  for (size_t i = 0; i < size; i++) {
    char kept = a[i];
    a[i] = b[i];
    b[i] = kept;
  }
}

void qsort(void *base, size_t count, size_t size, int (*compare)(const void *, const void *)) {
  if (count < 2) return;
  char *pivot = base;
  size_t smaller = 0;
  swap(pivot, pivot + count / 2 * size, size);
  for (size_t i = 1; i < count; i++)
    if (compare(pivot + i * size, pivot) < 0) swap(pivot + ++smaller * size, pivot + i * size, size);
  swap(pivot, pivot + smaller * size, size);
  qsort(pivot, smaller, size, compare);
  qsort(pivot + (smaller + 1) * size, count - smaller - 1, size, compare);
}

// Clang gives main one of these names, by its parameters.
int __main_argc_argv(int argc, char **argv) __attribute__((weak));
int __main_void(void) __attribute__((weak));

void _start(void) {
  static char *argv[] = {"program", NULL};
  if (__main_argc_argv ? __main_argc_argv(1, argv) : __main_void()) __builtin_trap();
}

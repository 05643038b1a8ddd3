// Pointers of 64 bits, with no C library: data above 4 GiB, and functions called through pointers kept there.
// Given an argument, the module reads just past its memory.
#include <stddef.h>
#include <stdint.h>

#define APART __attribute__((noinline))
#define GIB ((size_t)1 << 30)

static char *reserve(size_t size);
static void print(const char *text, size_t length);

static void printHex(uint64_t n) {
  char line[17] = {[16] = '\n'};
  for (int i = 15; i >= 0; i--, n >>= 4) line[i] = "0123456789abcdef"[n & 15];
  print(line, sizeof line);
}

typedef uint64_t Operation(uint64_t, uint64_t);
static uint64_t add(uint64_t a, uint64_t b) { return a + b; }
static uint64_t scale(uint64_t a, uint64_t b) { return a * (b | 1); }
static uint64_t stir(uint64_t a, uint64_t b) { return (a << 13 | a >> 51) ^ b; }
static Operation *const operations[] = {add, scale, stir};

typedef struct Node {
  struct Node *next;
  Operation *apply;
  uint64_t operand;
} Node;

APART static uint64_t checksum(const char *bytes, size_t length) {
  uint64_t sum = 0;
  for (size_t i = 0; i < length; i++) sum = sum * 131 + (unsigned char)bytes[i];
  return sum;
}

APART static uint64_t walk(const Node *node) {
  uint64_t value = 1;
  for (; node; node = node->next) value = node->apply(value, node->operand);
  return value;
}

static void exercise(size_t length) {
  char *arena = reserve(5 * GIB);

  // Neighbours in the list are 4 GiB apart, so that addresses cut to 32 bits would collide.
  Node *list = NULL;
  for (size_t i = 0; i < 2000; i++) {
    Node *node = (Node *)(arena + i % 2 * 4 * GIB) + i / 2 * 7;
    *node = (Node){list, operations[i % 3], i * 0x9e3779b97f4a7c15};
    list = node;
  }
  printHex(walk(list));

  // This range holds the address 2^32 in the module, where the arena starts within the first 4 MiB.
  char *middle = arena + 4 * GIB - length, *top = arena + 5 * GIB - length;
  __builtin_memset(middle, 0x5a, length);
  for (size_t i = 0; i < length - 8; i += 4093) __builtin_memcpy(middle + i, &i, sizeof i);
  __builtin_memmove(middle + 3, middle, length - 3);
  __builtin_memcpy(top, middle, length);
  printHex(checksum(top, length));
  printHex(checksum(arena + GIB, 64));
}

static volatile size_t copied = 4 << 20;

#ifdef __wasm64__
// WASI's addresses are 32 bits whatever the memory's are. The stack and static data are low enough.
#define WASI(name) __attribute__((import_module("wasi_snapshot_preview1"), import_name(#name))) int name
#define LOW(pointer) ((uint32_t)(uintptr_t)(pointer))
WASI(fd_write)(int fd, uint32_t vectors, int count, uint32_t written);
WASI(args_sizes_get)(uint32_t count, uint32_t size);

enum { PAGE = 65536 };

static char *reserve(size_t size) { return (char *)(__builtin_wasm_memory_grow(0, size / PAGE) * PAGE); }

static void print(const char *text, size_t length) {
  uint32_t vector[] = {LOW(text), length}, written;
  fd_write(1, LOW(vector), 1, LOW(&written));
}

APART static uint64_t overrun(void) { return *(volatile uint64_t *)(__builtin_wasm_memory_size(0) * PAGE - 7); }

void _start(void) {
  uint32_t count, size;
  args_sizes_get(LOW(&count), LOW(&size));
  exercise(copied);
  if (count > 1) printHex(overrun());
}
#else
#include <stdio.h>
#include <sys/mman.h>

static char *reserve(size_t size) { return mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0); }

static void print(const char *text, size_t length) { fwrite(text, 1, length, stdout); }

int main(void) { exercise(copied); }
#endif

// Counts the iterations of every point in a picture of the Mandelbrot set, on as many
// threads as asked. The result does not depend on how many there are.
//
//   usage: threads [THREADS [SIZE]]
//
// It calls wasi-threads directly, so it needs no C library:
//
//   clang-19 --target=wasm32 -O2 -nostdlib -matomics -mbulk-memory threads.c -o threads.wasm \
//     -Wl,--shared-memory,--import-memory,--export-memory,--max-memory=16777216
#include <stdatomic.h>
#include <stdint.h>

#define IMPORT(module, name) __attribute__((import_module(module), import_name(name)))
#define WASI(name) IMPORT("wasi_snapshot_preview1", name)

struct vector {
  const char *bytes;
  uint32_t size;
};

IMPORT("wasi", "thread-spawn") int32_t thread_spawn(void *argument);
WASI("args_sizes_get") int32_t args_sizes_get(uint32_t *count, uint32_t *size);
WASI("args_get") int32_t args_get(char **pointers, char *text);
WASI("fd_write") int32_t fd_write(int32_t fd, const struct vector *vectors, uint32_t count, uint32_t *written);
WASI("proc_exit") _Noreturn void proc_exit(int32_t status);

enum { MAX_THREADS = 64, STACK_SIZE = 16 << 10, MAX_SIZE = 100000, MAX_ITERATIONS = 1000 };

static _Alignas(16) char stacks[MAX_THREADS][STACK_SIZE];
static uint32_t size;
static atomic_uint next_row, finished;
static _Atomic uint64_t total;
static _Thread_local uint64_t subtotal;

static uint32_t iterations(double real, double imaginary) {
  double x = 0, y = 0;
  uint32_t n = 0;
  for (; n < MAX_ITERATIONS && x * x + y * y <= 4; n++) {
    double next_x = x * x - y * y + real;
    y = 2 * x * y + imaginary;
    x = next_x;
  }
  return n;
}

__attribute__((noinline)) static void count_row(uint32_t row) {
  for (uint32_t column = 0; column < size; column++)
    subtotal += iterations(3.0 * column / size - 2, 3.0 * row / size - 1.5);
}

// Rows differ in cost, so each thread takes the next one that is free.
static void count_rows(void) {
  for (uint32_t row; (row = atomic_fetch_add(&next_row, 1)) < size;) count_row(row);
  atomic_fetch_add(&total, subtotal);
}

extern void __wasm_init_tls(void *block);

__attribute__((used)) static void run_thread(void) {
  __wasm_init_tls(__builtin_alloca(__builtin_wasm_tls_size()));
  count_rows();
  atomic_fetch_add(&finished, 1);
  __builtin_wasm_memory_atomic_notify((int *)&finished, 1);
}

// A new instance has the first thread's stack pointer, so no C can run until it has its own.
__attribute__((naked, export_name("wasi_thread_start"))) void thread_start(int32_t id, void *stack_top) {
  __asm__(".globaltype __stack_pointer, i32\n"
          "local.get 1\n"
          "global.set __stack_pointer\n"
          "call run_thread\n"
          "return");
}

static void print(int32_t fd, const char *text, uint32_t length) {
  uint32_t written;
  fd_write(fd, &(struct vector){text, length}, 1, &written);
}

#define FAIL(message) (print(2, message "\n", sizeof message), proc_exit(1))

// argument returns a number from 1 to most, or otherwise if there is no such argument.
static uint32_t argument(uint32_t index, uint32_t otherwise, uint32_t most) {
  static char *pointers[3], text[8192];
  uint32_t count, bytes, n = 0;
  args_sizes_get(&count, &bytes);
  if (count > 3 || bytes > sizeof text) FAIL("usage: threads [THREADS [SIZE]]");
  if (index >= count) return otherwise;
  args_get(pointers, text);
  const char *digit = pointers[index];
  for (; '0' <= *digit && *digit <= '9' && n <= most; digit++) n = 10 * n + (*digit - '0');
  if (*digit || n < 1 || n > most) FAIL("threads: want 1 to 64 threads, and a size of 1 to 100000");
  return n;
}

void _start(void) {
  uint32_t helpers = argument(1, 1, MAX_THREADS) - 1;
  size = argument(2, 2000, MAX_SIZE);
  for (uint32_t i = 0; i < helpers; i++)
    if (thread_spawn(stacks[i] + STACK_SIZE) < 0) FAIL("threads: cannot spawn a thread");
  count_rows();
  for (uint32_t seen; (seen = atomic_load(&finished)) < helpers;)
    __builtin_wasm_memory_atomic_wait32((int *)&finished, seen, -1);

  char line[21], *end = line + sizeof line, *start = end;
  *--start = '\n';
  uint64_t rest = total;
  do *--start = '0' + rest % 10;
  while (rest /= 10);
  print(1, start, end - start);
}

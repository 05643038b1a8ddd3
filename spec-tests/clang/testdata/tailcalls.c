// Chains of tail calls far longer than any stack. The argument is the longest one's length.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define APART __attribute__((noinline))
#define TAIL __attribute__((musttail)) return

static uint32_t odd(uint32_t left, uint32_t sum);
APART static uint32_t even(uint32_t left, uint32_t sum) {
  if (!left) return sum;
  TAIL odd(left - 1, sum * 3 + left);
}
APART static uint32_t odd(uint32_t left, uint32_t sum) {
  if (!left) return ~sum;
  TAIL even(left - 1, sum ^ sum >> 7);
}

// More arguments of each kind than either target has registers for, and each changes its place.
#define MANY                                                                                             \
  uint32_t left, uint64_t a, uint32_t b, uint64_t c, uint32_t d, uint64_t e, uint32_t f, uint64_t g,     \
      uint32_t h, uint64_t i, uint32_t j, uint64_t k, uint32_t l, uint64_t m, uint32_t n, double p,      \
      float q, double r, float s, double t, float u, double v, float w, double x, float y, double z
typedef void Step(MANY);
static Step rotate, reverse, report;
static Step *volatile steps[] = {rotate, reverse};

APART static void rotate(MANY) {
  if (!left) TAIL report(left, a, b, c, d, e, f, g, h, i, j, k, l, m, n, p, q, r, s, t, u, v, w, x, y, z);
  TAIL steps[a >> 9 & 1](left - 1, c, d, e, f, g, h, i, j, k, l, m, n, a * 5 + b, b + left, r, s, t, u, v, w, x, y, z, q, p + 1);
}
APART static void reverse(MANY) {
  TAIL rotate(left, m, n, k, l, i, j, g, h, e, f, c, d, a + 1, b, z, y, x, w, v, u, t, s, r, q + 1, p);
}
APART static void report(MANY) {
  uint64_t integers[] = {a, b, c, d, e, f, g, h, i, j, k, l, m, n};
  double reals[] = {p, q, r, s, t, u, v, w, x, y, z};
  for (int at = 0; at < 14; at++) printf("%llx ", (unsigned long long)integers[at]);
  for (int at = 0; at < 11; at++) printf("%.1f ", reals[at]);
  printf("%u\n", left);
}

// Optimising, clang also makes tail calls between different signatures. These pass few and many in turn.
static uint64_t narrow(uint32_t left, uint64_t x);
static uint64_t last(uint32_t left, uint64_t x) { return x; }
static uint64_t (*volatile onward[])(uint32_t, uint64_t) = {last, narrow};

APART uint64_t wide(uint32_t left, uint64_t a, uint64_t b, uint64_t c, uint64_t d, uint64_t e, uint64_t f, uint64_t g,
                    uint64_t h, uint64_t i, uint64_t j, uint64_t k, uint64_t l) {
  return onward[left > 0](left - 1, ((((((a + b) ^ c) + d) ^ e) + f) ^ g) + ((((h + i) ^ j) + k) ^ l));
}
APART static uint64_t narrow(uint32_t left, uint64_t x) {
  return wide(left, x, x + 1, x * 3, x >> 3, ~x, x << 5, x + left, x ^ 99, x >> 31, x * x, -x, x | 7);
}

int main(int argc, char **argv) {
  uint32_t depth = strtoul(argv[argc - 1], NULL, 10);
  printf("%08x\n", even(depth, 1));
  rotate(depth / 100, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, .5, 1.5, 2.5, 3.5, 4.5, 5.5, 6.5, 7.5, 8.5, 9.5, 10.5);
  // A smaller depth stays within the stack where these are ordinary calls.
  printf("%llx\n", (unsigned long long)narrow(depth / 5000, depth));
}

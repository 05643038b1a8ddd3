// Every relaxed SIMD instruction, on operands for which the standard allows one result only.
// The native build computes that result lane by lane.
#include <stdint.h>
#include <stdio.h>

#define VECTOR(type, name) typedef type name __attribute__((vector_size(16)))
VECTOR(signed char, I8);
VECTOR(short, I16);
VECTOR(int, I32);
VECTOR(unsigned, U32);
VECTOR(long long, I64);
VECTOR(float, F32);
VECTOR(double, F64);

#define LANES(Type, expression)                                          \
  ({                                                                     \
    Type lanes;                                                          \
    for (unsigned i = 0; i < 16 / sizeof lanes[0]; i++) lanes[i] = expression; \
    lanes;                                                               \
  })

#ifdef __wasm_relaxed_simd__
#define CHECK(Type, instruction, operands, lane) record(#instruction, (I64)__builtin_wasm_relaxed_##instruction operands)
#else
#define CHECK(Type, instruction, operands, lane) record(#instruction, (I64)LANES(Type, lane))
#endif

enum { ROUNDS = 200 };
static int round_, check;

static void record(const char *instruction, I64 result) {
  static uint64_t sums[20];
  uint64_t *sum = &sums[check++];
  *sum = (*sum ^ *sum >> 29) * 1000003 + (uint64_t)result[0] * 31 + (uint64_t)result[1];
  if (round_ == ROUNDS - 1) printf("%s %016llx\n", instruction, (unsigned long long)*sum);
}

static int between(int low, int high) {
  static uint32_t noise = 1;
  noise = noise * 1664525 + 1013904223;
  return low + (int)((noise >> 8) % (high - low + 1));
}

// Products and sums of these are exact, fused or not, and none is zero.
static float real(void) { return between(-200, 200) + 0.25f; }

static void floats(void) {
  F32 a = LANES(F32, real()), b = LANES(F32, real()), c = LANES(F32, real()), positive = a * a;
  CHECK(F32, madd_f32x4, (a, b, c), a[i] * b[i] + c[i]);
  CHECK(F32, nmadd_f32x4, (a, b, c), c[i] - a[i] * b[i]);
  CHECK(F32, min_f32x4, (a, b), a[i] < b[i] ? a[i] : b[i]);
  CHECK(F32, max_f32x4, (a, b), a[i] > b[i] ? a[i] : b[i]);
  CHECK(I32, trunc_s_i32x4_f32x4, (a), a[i]);
  positive *= 65536;  // some are then above 2^31
  CHECK(U32, trunc_u_i32x4_f32x4, (positive), positive[i]);
}

static void doubles(void) {
  F64 a = LANES(F64, real()), b = LANES(F64, real()), c = LANES(F64, real()), positive = a * a * 65536;
  CHECK(F64, madd_f64x2, (a, b, c), a[i] * b[i] + c[i]);
  CHECK(F64, nmadd_f64x2, (a, b, c), c[i] - a[i] * b[i]);
  CHECK(F64, min_f64x2, (a, b), a[i] < b[i] ? a[i] : b[i]);
  CHECK(F64, max_f64x2, (a, b), a[i] > b[i] ? a[i] : b[i]);
  CHECK(I32, trunc_s_zero_i32x4_f64x2, (a), i < 2 ? a[i] : 0);
  CHECK(U32, trunc_u_zero_i32x4_f64x2, (positive), i < 2 ? positive[i] : 0);
}

static void integers(void) {
  I8 a = LANES(I8, between(-128, 127)), b = LANES(I8, between(0, 127)), index = LANES(I8, between(0, 15));
  I16 p = LANES(I16, between(-32767, 32767)), q = LANES(I16, between(-32767, 32767));
  I32 sum = LANES(I32, between(-99999, 99999));
  CHECK(I8, swizzle_i8x16, (a, index), a[index[i]]);
  CHECK(I16, q15mulr_s_i16x8, (p, q), (p[i] * q[i] + 0x4000) >> 15);
#define PAIR(at) (a[at] * b[at] + a[at + 1] * b[at + 1])
  CHECK(I16, dot_i8x16_i7x16_s_i16x8, (a, b), PAIR(2 * i));
  CHECK(I32, dot_i8x16_i7x16_add_s_i32x4, (a, b, sum), PAIR(4 * i) + PAIR(4 * i + 2) + sum[i]);
#define SELECT(Type, instruction)                                  \
  do {                                                             \
    Type x = (Type)a, y = (Type)p, mask = LANES(Type, -between(0, 1)); \
    CHECK(Type, instruction, (x, y, mask), mask[i] ? x[i] : y[i]); \
  } while (0)
  SELECT(I8, laneselect_i8x16);
  SELECT(I16, laneselect_i16x8);
  SELECT(I32, laneselect_i32x4);
  SELECT(I64, laneselect_i64x2);
}

int main(void) {
  for (round_ = 0; round_ < ROUNDS; round_++) {
    check = 0;
    floats();
    doubles();
    integers();
  }
}

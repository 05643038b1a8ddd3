// An interpreter for a register machine, in which each instruction's handler tail-calls the next one's.
// It runs Fibonacci's recursion, a sieve of primes and Collatz's sequences.
#include <stdint.h>
#include <stdio.h>

typedef struct {
  uint8_t op, a, b, c;
  int32_t k;  // a constant, or the distance to a target
} Instruction;

#define OPERATIONS(X) \
  X(Const) X(Add) X(AddK) X(Mul) X(MulK) X(AndK) X(ShiftK) X(Load) X(Store) X(Jump) X(IfZero) X(IfLess) X(Call) X(Return) X(Halt)
#define NAME(name) name,
enum { OPERATIONS(NAME) };

// The machine's state is in the arguments: the instruction, the current frame's registers, and the return addresses.
#define HANDLER(name) static int64_t run##name(const Instruction *pc, int64_t *r, const Instruction **calls, uint8_t *heap)
#define DECLARE(name) HANDLER(name);
OPERATIONS(DECLARE)
#define ENTRY(name) run##name,
static __typeof__(runHalt) *const handlers[] = {OPERATIONS(ENTRY)};

#define GO(distance) pc += distance; __attribute__((musttail)) return handlers[pc->op](pc, r, calls, heap)

HANDLER(Const) { r[pc->a] = pc->k; GO(1); }
HANDLER(Add) { r[pc->a] = r[pc->b] + r[pc->c]; GO(1); }
HANDLER(AddK) { r[pc->a] = r[pc->b] + pc->k; GO(1); }
HANDLER(Mul) { r[pc->a] = r[pc->b] * r[pc->c]; GO(1); }
HANDLER(MulK) { r[pc->a] = r[pc->b] * pc->k; GO(1); }
HANDLER(AndK) { r[pc->a] = r[pc->b] & pc->k; GO(1); }
HANDLER(ShiftK) { r[pc->a] = r[pc->b] >> pc->k; GO(1); }
HANDLER(Load) { r[pc->a] = heap[r[pc->b]]; GO(1); }
HANDLER(Store) { heap[r[pc->b]] = r[pc->a]; GO(1); }
HANDLER(Jump) { GO(pc->k); }
HANDLER(IfZero) { if (r[pc->a] == 0) { GO(pc->k); } GO(1); }
HANDLER(IfLess) { if (r[pc->a] < r[pc->b]) { GO(pc->k); } GO(1); }
// The callee's registers start at the caller's register a, which holds the argument and then the result.
HANDLER(Call) { *calls++ = pc; r += pc->a; GO(pc->k); }
HANDLER(Return) { r[0] = r[pc->a]; pc = *--calls; r -= pc->a; GO(1); }
HANDLER(Halt) { return r[pc->a]; }

static const Instruction fibonacci[] = {
    {Call, 0, .k = 2},
    {Halt, 0},
    {Const, 1, .k = 2},
    {IfLess, 0, 1, .k = 6},
    {AddK, 1, 0, .k = -1},
    {Call, 1, .k = -3},
    {AddK, 2, 0, .k = -2},
    {Call, 2, .k = -5},
    {Add, 0, 1, 2},
    {Return, 0},
};

// Registers: the limit, the candidate, the count of primes, a multiple, and a flag.
static const Instruction sieve[] = {
    {Const, 1, .k = 2},
    {Const, 2, .k = 0},
    {Load, 4, 1},
    {IfZero, 4, .k = 4},
    {AddK, 1, 1, .k = 1},
    {IfLess, 1, 0, .k = -3},
    {Halt, 2},
    {AddK, 2, 2, .k = 1},
    {Mul, 3, 1, 1},
    {Const, 4, .k = 1},
    {Jump, .k = 3},
    {Store, 4, 3},
    {Add, 3, 3, 1},
    {IfLess, 3, 0, .k = -2},
    {Jump, .k = -10},
};

// Registers: the limit, the start, the count of steps, the term, its parity, and 1.
static const Instruction collatz[] = {
    {Const, 1, .k = 2},
    {Const, 2, .k = 0},
    {Const, 5, .k = 1},
    {AddK, 3, 1, .k = 0},
    {AndK, 4, 3, .k = 1},
    {IfZero, 4, .k = 3},
    {MulK, 3, 3, .k = 3},
    {AddK, 3, 3, .k = 1},
    {ShiftK, 3, 3, .k = 1},
    {AddK, 2, 2, .k = 1},
    {IfLess, 5, 3, .k = -6},
    {AddK, 1, 1, .k = 1},
    {IfLess, 1, 0, .k = -9},
    {Halt, 2},
};

enum { HEAP = 10000000, DEPTH = 64 };

static long long run(const Instruction *program, int64_t argument) {
  static uint8_t heap[HEAP];
  const Instruction *calls[DEPTH];
  int64_t registers[4 * DEPTH] = {argument};
  return handlers[program->op](program, registers, calls, heap);
}

int main(void) { printf("%lld %lld %lld\n", run(fibonacci, 35), run(sieve, HEAP), run(collatz, 200000)); }

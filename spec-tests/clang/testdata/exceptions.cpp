// C++ exceptions, with every step printed. Given an argument, it throws one that nothing catches.
#include <cstdint>
#include <cstdio>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#define APART __attribute__((noinline))

struct Noisy {
  const char *name;
  int number = 0;
  ~Noisy() { printf("~%s%d ", name, number); }
};

struct Failure {
  int code;
  explicit Failure(int code) : code(code) {}
  Failure(const Failure &other) : code(other.code) { printf("copy "); }
  virtual ~Failure() { printf("~failure%d ", code); }
  virtual const char *kind() const { return "failure"; }
};
struct Located {
  int line = 42;
  virtual ~Located() = default;
};
// Its Failure is not at its start, so a handler for that needs another address.
struct SyntaxError : Located, Failure {
  using Failure::Failure;
  const char *kind() const override { return "syntax"; }
};

APART static void descend(int depth) {
  Noisy frame{"frame", depth};
  if (depth == 0) throw SyntaxError(7);
  Noisy second{"second", depth};
  descend(depth - 1);
  printf("not reached ");
}

static void destructorsAndBaseClass() {
  try {
    descend(3);
  } catch (int) {
    printf("wrong handler ");
  } catch (const Failure &failure) {
    printf("caught %s %d ", failure.kind(), failure.code);
  }
  try {
    descend(0);
  } catch (Failure sliced) {
    printf("by value %s ", sliced.kind());
  }
}

APART static void amend() {
  try {
    descend(1);
  } catch (Failure &failure) {
    Noisy handler{"handler"};
    failure.code += 100;
    throw;
  }
}

static void rethrow() {
  try {
    try {
      amend();
    } catch (...) {
      printf("catch-all ");
      throw;
    }
  } catch (const SyntaxError &error) {
    printf("code %d line %d ", error.code, error.line);
  }
}

struct CatchesWhileUnwinding {
  ~CatchesWhileUnwinding() {
    try {
      throw Failure(3);
    } catch (const Failure &inner) {
      printf("in destructor %d ", inner.code);
    }
  }
};

static void nestedHandlers() {
  try {
    try {
      CatchesWhileUnwinding guard;
      throw Failure(1);
    } catch (const Failure &outer) {
      try {
        throw Failure(2);
      } catch (const Failure &inner) {
        printf("both %d %d ", outer.code, inner.code);
      }
      throw 2.5;
    }
  } catch (double replacement) {
    printf("replaced by %.1f ", replacement);
  }
}

struct Member : Noisy {
  APART explicit Member(int number) : Noisy{"member", number} {
    if (number == 3) throw std::runtime_error("member " + std::to_string(number) + " of a partly built object");
  }
};

static void partialConstruction() {
  try {
    std::vector<std::unique_ptr<Member>> members;
    for (int i = 0; i < 2; i++) members.push_back(std::make_unique<Member>(i));
    // The libraries destroy a vector's elements in different orders.
    std::unique_ptr<Member> first = std::move(members[0]);
    Member rest[] = {Member(2), Member(3), Member(4)};
  } catch (const std::exception &error) {
    printf("%s ", error.what());
  }
}

APART static uint32_t sometimesThrows(uint32_t x) {
  if (x % 7 == 0) throw x;
  if (x % 11 == 0) throw "text";
  if (x % 13 == 0) throw uint64_t{x} << 20;
  return x * 2654435761u;
}

// Each handler needs the values that the variables had at the call which threw.
static void valuesLiveIntoHandlers() {
  uint64_t a = 1, b = 2, c = 3, d = 4, e = 5;
  double real = 0.5;
  for (uint32_t i = 1; i < 3000; i++) {
    try {
      a += sometimesThrows(i);
      real += 0.25;
      try {
        b ^= sometimesThrows(a >> 3) + c;
        c = c * 3 + sometimesThrows(b >> 5);
      } catch (const char *text) {
        d += a + text[i & 3];
        if (i & 4) continue;
      }
      e += sometimesThrows(c + d);
    } catch (uint32_t x) {
      e = e * 5 + x + b;
      real += c & 15;
    } catch (...) {
      d ^= a + b + c + e;
    }
  }
  for (unsigned long long x : {a, b, c, d, e}) printf("%llx ", x);
  printf("%.2f ", real);
}

int main(int argc, char **) {
  if (argc > 1) descend(2);
  for (auto test : {destructorsAndBaseClass, rethrow, nestedHandlers, partialConstruction, valuesLiveIntoHandlers}) {
    test();
    printf("\n");
  }
}

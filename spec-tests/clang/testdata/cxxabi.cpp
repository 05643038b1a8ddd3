// The throwing and catching half of the C++ ABI, which Debian's libc++abi for WASI leaves out.
// It does not enforce exception specifications, and has no std::exception_ptr.
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <new>
#include <typeinfo>

// The virtual functions that libc++abi gives every type_info.
struct Matcher : std::type_info {
  virtual void reserved1() const;
  virtual void reserved2() const;
  virtual bool canCatch(const std::type_info *thrown, void *&object) const;
};

namespace {

// What stands before a thrown object. WebAssembly's exception carries its address.
struct alignas(max_align_t) Header {
  const std::type_info *type;
  void *(*destroy)(void *);
  void *asCaught;  // the object, adjusted to the handler's type
  Header *outer;   // in the stack of caught exceptions
  int handlers;
  bool rethrown;
};

Header *caught;

struct Cursor {
  const uint8_t *at;

  int32_t leb(bool isSigned = false) {
    uint32_t value = 0, shift = 0;
    do {
      value |= (*at & 127u) << shift;
      shift += 7;
    } while (*at++ & 128);
    return isSigned && at[-1] & 64 ? value | ~0u << shift : value;
  }
};

}  // namespace

extern "C" {

// A landing pad fills in the first two, and compares the third with its clauses' numbers.
struct {
  uintptr_t pad;
  const uint8_t *table;
  uintptr_t selector;
} __wasm_lpad_context;

int _Unwind_CallPersonality(Header *exception) {
  auto &context = __wasm_lpad_context;
  context.selector = 0;
  Cursor cursor{context.table + 1};
  if (*cursor.at++ == 0xff) return 0;  // no clause names a type
  int32_t distance = cursor.leb();
  const uint8_t *typesEnd = cursor.at + distance;
  cursor.at++;  // how the pads are encoded, which never varies
  distance = cursor.leb();
  const uint8_t *actions = cursor.at + distance;
  int32_t action = 0;
  for (uintptr_t pad = 0; pad <= context.pad; pad++) {
    cursor.leb();
    action = cursor.leb();
  }
  if (action == 0) return 0;
  for (cursor.at = actions + action - 1;; cursor.at += distance) {
    if (int32_t clause = cursor.leb(true); clause > 0) {
      const Matcher *handled;  // null for catch (...)
      memcpy(&handled, typesEnd - clause * sizeof handled, sizeof handled);
      void *object = exception + 1;
      if (!handled || handled->canCatch(exception->type, object)) {
        exception->asCaught = object;
        context.selector = clause;
        return 0;
      }
    }
    if (!(distance = Cursor(cursor).leb(true))) return 0;
  }
}

void *__cxa_allocate_exception(size_t size) noexcept { return new (malloc(sizeof(Header) + size)) Header{} + 1; }

void __cxa_free_exception(void *object) noexcept { free(static_cast<Header *>(object) - 1); }

void __cxa_throw(void *object, std::type_info *type, void *(*destroy)(void *)) {
  Header *exception = static_cast<Header *>(object) - 1;
  exception->type = type;
  exception->destroy = destroy;
  __builtin_wasm_throw(0, exception);
}

void __cxa_rethrow() {
  caught->rethrown = true;
  __builtin_wasm_throw(0, caught);
}

void *__cxa_get_exception_ptr(Header *exception) noexcept { return exception->asCaught; }

void *__cxa_begin_catch(Header *exception) noexcept {
  exception->rethrown = false;
  if (exception->handlers++ == 0) {
    exception->outer = caught;
    caught = exception;
  }
  return exception->asCaught;
}

void __cxa_end_catch() {
  Header *exception = caught;
  if (--exception->handlers > 0) return;
  caught = exception->outer;
  if (exception->rethrown) return;
  if (exception->destroy) exception->destroy(exception + 1);
  free(exception);
}

}

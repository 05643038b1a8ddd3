static int peek(volatile int *p) { return *p; }
__attribute__((noinline)) int last(int *p, int n) { return peek(p) + n; }
__attribute__((noinline)) int step(int *p, int n) {
  __attribute__((musttail)) return last(p + n, n);
}
int main(int argc, char **argv) {
  volatile int steps = argc;
  return step((int *)0x7ffffff0, steps) == 7;
}

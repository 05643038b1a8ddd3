static inline int peek(volatile int *p) {
  return *p;
}
__attribute__((noinline)) int sum(int *p, int n) {
  int total = 0;
  for (int i = 0; i < n; i++)
    total += peek(p + i * 100000);
  return total;
}
int main(int argc, char **argv) {
  int a = sum((int *)16, argc);
  int b = sum((int *)16, argc + 5);
  return a + b;
}

// Next to no work, so that its time is the cost of starting and ending a process.
#include <stdio.h>

int main(void) { puts("Hello, world!"); }

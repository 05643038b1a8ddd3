#include <stddef.h>

// xxHash names these two, in functions that no program here calls.
void *malloc(size_t size);
void free(void *block);

void *calloc(size_t count, size_t size);
void qsort(void *base, size_t count, size_t size, int (*compare)(const void *, const void *));

// Compresses generated text with Zstandard at three levels, and reads it back.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "zstd.h"

enum { SIZE = 3 << 20 };

int main(void) {
  char *text = malloc(SIZE + 64), *back = malloc(SIZE), *packed = malloc(ZSTD_compressBound(SIZE));
  unsigned state = 1;
  for (int used = 0; used < SIZE;) {
    state = state * 1664525 + 1013904223;
    used += sprintf(text + used, "{\"id\":%u,\"tag\":\"t%x\"}\n", (state >> 8) % 5000, (state >> 20) % (1 + (state >> 26)));
  }
  for (int level = 1; level <= 9; level += 4)
    for (int round = 0; round < 4; round++) {
      size_t size = ZSTD_compress(packed, ZSTD_compressBound(SIZE), text, SIZE, level);
      for (int read = 0; read < 3; read++)
        if (ZSTD_decompress(back, SIZE, packed, size) != SIZE || memcmp(text, back, SIZE) != 0) return 1;
      printf("%d %zu\n", level, size);
    }
}

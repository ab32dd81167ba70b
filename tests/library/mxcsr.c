/* Prints MXCSR as a routine sees it, and as its caller does afterwards. */
#include "internal.h"
#include <stdio.h>
#include <xmmintrin.h>

static int read_mxcsr(uint8_t *q, const uint8_t *n, const uint8_t *p, size_t count) {
  (void)q, (void)n, (void)p, (void)count;
  return (int)_mm_getcsr();
}

int main(void) {
  _mm_setcsr(0x7f80);
  int during = scalarmult_internal_call(NULL, NULL, NULL, 0, (entry_point){read_mxcsr, 256});
  printf("%x %x", during, _mm_getcsr());
}

/* An observer defines `observe`, which the linker's --wrap puts around each call that
 * drivers/scalarmult.c makes. It must return what `call(q, n, p, count)` does. p is null for a
 * fixed base, and count is 1 except in a batch; an entry point ignores the arguments that it lacks.
 */
#pragma once
#include "answers.h"
#include "subject.h"

typedef unsigned char byte;
typedef int entry(byte *q, const byte *n, const byte *p, size_t count);

static int observe(entry *call, byte *q, const byte *n, const byte *p, size_t count);

entry __real_subject_mult, __real_subject_base, __real_subject_batch, __real_subject_base_batch;

int __wrap_subject_mult(byte *q, const byte *n, const byte *p) {
  return observe(__real_subject_mult, q, n, p, 1);
}

int __wrap_subject_base(byte *q, const byte *n) {
  return observe(__real_subject_base, q, n, NULL, 1);
}

int __wrap_subject_batch(byte *q, const byte *n, const byte *p, size_t count) {
  return observe(__real_subject_batch, q, n, p, count);
}

int __wrap_subject_base_batch(byte *q, const byte *n, const byte *p, size_t count) {
  return observe(__real_subject_base_batch, q, n, p, count);
}

/* The message becomes the check's verdict. */
#define FAIL DRIVER_FAIL

/* Kernels on sixteen elements x[i] of a field of Longa and Gebotys, which stay in memory. */
#pragma once
#include "common/curve/parts/element.h"

enum { ELEMENTS = 16 };

#define ELEMENTS_KERNEL(name, ...)                                                                 \
  KERNEL(name) {                                                                                   \
    fe x[ELEMENTS];                                                                                \
    elements_load(x, in);                                                                          \
    while (count--) {                                                                              \
      __VA_ARGS__;                                                                                 \
    }                                                                                              \
    elements_store(out, x);                                                                        \
  }

/* An operation on each element in turn, whose second operand is the one eight places away. No
 * result is needed by the next seven operations, and the carries are as good as random. Incomplete
 * results are fed back as if carried, which fewer than one in 2^248 is not. Hiding v keeps gcc from
 * holding all the addresses in vector registers. */
#define EACH_KERNEL(name, call)                                                                    \
  ELEMENTS_KERNEL(                                                                                 \
      name, FOR(i, ELEMENTS) {                                                                     \
        fe *v = x;                                                                                 \
        __asm__ volatile("" : "+r"(v));                                                            \
        call;                                                                                      \
      })
#define UNARY_KERNEL(name, operation) EACH_KERNEL(name, operation(v + i, v + i))
#define BINARY_KERNEL(name, operation) EACH_KERNEL(name, operation(v + i, v + i, v + (i ^ 8)))

/* The call's result goes to memory, and the next call reads its operands from there. */
#define STORED(call)                                                                               \
  call;                                                                                            \
  __asm__ volatile("" : : "r"(x) : "memory")

NOINLINE void elements_load(fe *x, const u8 *in) {
  for (int i = 0; i < ELEMENTS; i++) {
    number n[FIELD_DEGREE];
    FOR(j, FIELD_DEGREE) number_load_reduced(&n[j], in + (i * FIELD_DEGREE + j) * P_BYTES);
    fe_from_number(&x[i], n);
  }
}

NOINLINE void elements_store(u8 *out, const fe *x) {
  for (int i = 0; i < ELEMENTS; i++) {
    number n[FIELD_DEGREE];
    fe_to_number(n, &x[i]);
    FOR(j, FIELD_DEGREE) number_store(out + (i * FIELD_DEGREE + j) * P_BYTES, &n[j]);
  }
}

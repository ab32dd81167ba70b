/* Operations of a field on fe4_limbs.h. The block holds groups of four elements, one to a lane. */
#pragma once

NOINLINE void quad_load(fe4 *r, const u8 *in, int group) {
  number n[4];
  for (int i = 0; i < 4; i++) number_load_reduced(&n[i], in + (4 * group + i) * P_BYTES);
  *r = fe4_unpack(fe4_from_numbers(n));
  FOR(i, FE4_LIMBS) r->v[i] = vec_and(r->v[i], vec_all(LOW_BITS(32)));
}

NOINLINE void quad_store(u8 *out, int group, const fe4 *x) {
  for (int i = 0; i < 4; i++) {
    number n;
    fe4_to_number(&n, fe4_pack(*x), i);
    number_store(out + (4 * group + i) * P_BYTES, &n);
  }
}

/* 2^20 x, as columns to carry. */
INLINE fe4_columns quad_shifted(fe4 x) {
  fe4_columns w;
  FOR(i, FE4_COLUMNS) w.v[i] = vec_opaque(i < FE4_LIMBS ? vec_shl(x.v[i], 20) : vec_zero());
  return w;
}

#ifndef WITHOUT_CARRIES
/* Group 0 is x and group 1 is y. A single chain stays in registers. */
#define LATENCY_KERNEL(name, next)                                                                 \
  KERNEL(name##_latency) {                                                                         \
    fe4 first, y;                                                                                  \
    quad_load(&first, in, 0);                                                                      \
    quad_load(&y, in, 1);                                                                          \
    fe4 x = first;                                                                                 \
    while (count--) {                                                                              \
      KERNEL_KEEP(y);                                                                              \
      x = next;                                                                                    \
    }                                                                                              \
    first = x;                                                                                     \
    quad_store(out, 0, &first);                                                                    \
  }

/* Groups 0 to 3 are four chains, which take turns, and group 4 is y. */
#define THROUGHPUT_KERNEL(name, next)                                                              \
  KERNEL(name##_throughput) {                                                                      \
    fe4 all[4], y;                                                                                 \
    for (int i = 0; i < 4; i++) quad_load(&all[i], in, i);                                         \
    quad_load(&y, in, 4);                                                                          \
    for (long i = 0; i < 4 * count; i++) {                                                         \
      KERNEL_KEEP(y);                                                                              \
      fe4 x = all[i & 3];                                                                          \
      all[i & 3] = next;                                                                           \
    }                                                                                              \
    for (int i = 0; i < 4; i++) quad_store(out, i, &all[i]);                                       \
  }

#define FIELD_KERNELS(name, next) LATENCY_KERNEL(name, next) THROUGHPUT_KERNEL(name, next)
FIELD_KERNELS(mul, fe4_mul(x, y))
FIELD_KERNELS(square, fe4_square(x))
FIELD_KERNELS(carry, fe4_carry(quad_shifted(x)))

#else
/* Each part of a product is a function from memory to memory, so that its instructions can be
 * counted. They are global, so that the compiler keeps their names and their signatures. */
#define PART __attribute__((noinline)) void
PART part_mul(fe4_columns *restrict w, const fe4 *x, const fe4 *y) { *w = fe4_mul_columns(*x, *y); }
PART part_square(fe4_columns *restrict w, const fe4 *x) { *w = fe4_square_columns(*x); }
PART part_carry(fe4 *restrict r, const fe4_columns *w) { *r = fe4_carry(*w); }

/* A product without carries cannot feed the next. Instead, each repetition adds 1 to the input and
 * must leave its result in memory, where the last one is checked. */
#define PART_KERNEL(name, input, call, result, finish)                                             \
  KERNEL(name) {                                                                                   \
    fe4 x, y, r;                                                                                   \
    quad_load(&x, in, 0);                                                                          \
    quad_load(&y, in, 1);                                                                          \
    fe4_columns w = quad_shifted(r = x);                                                           \
    while (count--) {                                                                              \
      input.v[0] = vec_add(input.v[0], vec_all(1));                                                \
      call;                                                                                        \
      KERNEL_KEEP(result);                                                                         \
    }                                                                                              \
    if (finish) part_carry(&r, &w);                                                                \
    quad_store(out, 0, &r);                                                                        \
  }

PART_KERNEL(mul, x, part_mul(&w, &x, &y), w, 1)
PART_KERNEL(square, x, part_square(&w, &x), w, 1)
PART_KERNEL(carry, w, part_carry(&r, &w), r, 0)
#endif

/* Operations of a field on common/field/parts/paired.h. A call takes four elements: one tuple of
 * the 4x2 field, or two tuples and their one carry4 in the others. */
#pragma once

#ifdef FE4_MOVE
typedef tuple four;

INLINE four four_of(const number n[4]) { return fe4_from_numbers(n); }
INLINE void four_to_number(number *n, const four *x, int i) { tuple_to_number(n, x, i); }
INLINE four four_mul(four x, const four *y) { return tuple_carry(fe4_mul(x, *y)); }
INLINE four four_square(four x) { return fe4_square(x); }
INLINE four four_carry_shifted(four x) {
  FOR(k, PAIRS) x.v[k] = vec_opaque(vec_shl(x.v[k], 20));
  return tuple_carry(x);
}
#else
typedef struct {
  tuple half[2];
} four;

INLINE four four_carried(tuple a, tuple b) {
  carry4(&a, AS_THEY_ARE, &b, AS_THEY_ARE);
  return (four){{a, b}};
}
INLINE tuple shifted2(tuple a) { return scale_add2(a, LOW_BITS(20), a); }

INLINE four four_of(const number n[4]) {
  return (four){{tuple_pack(n, n + 1), tuple_pack(n + 2, n + 3)}};
}
INLINE void four_to_number(number *n, const four *x, int i) {
  tuple_to_number(n, &x->half[i / 2], i % 2);
}
INLINE four four_mul(four x, const four *y) {
  return four_carried(mul2(x.half[0], y->half[0]), mul2(x.half[1], y->half[1]));
}
INLINE four four_square(four x) { return four_carried(square2(x.half[0]), square2(x.half[1])); }
INLINE four four_carry_shifted(four x) {
  return four_carried(shifted2(x.half[0]), shifted2(x.half[1]));
}
#endif

/* Four elements of the block, from `first` on, `stride` apart. */
NOINLINE void four_load(four *r, const u8 *in, int first, int stride) {
  number n[4];
  for (int i = 0; i < 4; i++) number_load_reduced(&n[i], in + (first + i * stride) * P_BYTES);
  *r = four_of(n);
}

NOINLINE void four_store(u8 *out, int first, const four *x) {
  for (int i = 0; i < 4; i++) {
    number n;
    four_to_number(&n, x, i);
    number_store(out + (first + i) * P_BYTES, &n);
  }
}

/* The block holds four elements x for each chain, and then one y. The chains take turns. A single
 * chain stays in registers. */
#define CHAINS_KERNEL(name, chains, next)                                                          \
  KERNEL(name) {                                                                                   \
    four all[chains], y;                                                                           \
    for (int i = 0; i < chains; i++) four_load(&all[i], in, 4 * i, 1);                             \
    four_load(&y, in, 4 * chains, 0);                                                              \
    four x = all[0];                                                                               \
    for (long i = 0; i < chains * count; i++) {                                                    \
      KERNEL_KEEP(y);                                                                              \
      if (chains > 1) x = all[i & (chains - 1)];                                                   \
      x = next;                                                                                    \
      if (chains > 1) all[i & (chains - 1)] = x;                                                   \
    }                                                                                              \
    if (chains == 1) all[0] = x;                                                                   \
    for (int i = 0; i < chains; i++) four_store(out, 4 * i, &all[i]);                              \
  }

#define FIELD_KERNELS(name, next)                                                                  \
  CHAINS_KERNEL(name##_latency, 1, next) CHAINS_KERNEL(name##_throughput, 4, next)
FIELD_KERNELS(mul, four_mul(x, &y))
FIELD_KERNELS(square, four_square(x))
FIELD_KERNELS(carry, four_carry_shifted(x))

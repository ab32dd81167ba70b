/* The step of batch.h for X25519 on IFMA, on field/parts/p25519_radix52.h. */
#pragma once
#include "../order.h"
#if CURVE_A != 486662
#error "include params/curve25519.h first"
#endif
NEEDS(fv_add_product, "include fv_ifma_p25519.h first");
#include "../field/parts/p25519_radix52.h"

/* (A, B) = (X2 + Z2, X2 - Z2) of the last double, and (C, D) likewise of the last sum. They are not
 * carried, and have size 40 at most. */
typedef struct {
  r52 a, b, c, d;
} batch_state;

typedef struct {
  r52 x1[5]; /* 2^(52 i) times x of the points' difference, so that its product hardly wraps */
  vec swap;  /* all ones in the lanes that double (C, D), and zero in those that double (A, B) */
} batch_inputs;

NOINLINE void batch_start(batch_state *state, batch_inputs *with, const number x1[VEC_LANES]) {
  r52 one = r52_bias(0), radix = r52_bias(0);
  one.v[0] = radix.v[1] = vec_all(1);
  with->x1[0] = r52_from_numbers(x1);
  for (int i = 1; i < 5; i++) with->x1[i] = r52_carry(r52_mul(r52_bias(0), with->x1[i - 1], radix));
  r52 biased = r52_add(with->x1[0], r52_bias(2));
  *state = (batch_state){one, one, r52_add(biased, one), r52_sub(biased, one)};
}

/* A product from which another is subtracted starts from the bias. */
#if defined(SCHEDULED_BATCH) && !defined(UNSCHEDULED)
#define batch_step CRYPTO_NAMESPACE(batch_step)
void batch_step(batch_state *out, const batch_state *in, const batch_inputs *with);
#else
INLINE void batch_step(batch_state *out, const batch_state *in, const batch_inputs *with) {
  const r52 zero = r52_bias(0), bias = r52_bias(2);
  r52 a = r52_carry(in->a), b = r52_carry(in->b), c = r52_carry(in->c), d = r52_carry(in->d);
  r52 da = r52_mul(bias, d, a);
  r52 cb = r52_mul(zero, c, b);
  r52 aa = r52_square(1, r52_choose(with->swap, c, a));
  r52 bb = r52_square(0, r52_choose(with->swap, d, b));
  r52 v = r52_carry(r52_sub(da, cb));
  r52 u = r52_carry(r52_add(da, cb));

  r52 e = r52_carry(r52_sub(aa, bb));
  r52 vv = r52_square(0, v);
  r52 f = r52_combine(bb, 1, (vec[]){vec_all((CURVE_A + 2) / 4)}, &e);
  aa = r52_carry(aa), bb = r52_carry(bb), f = r52_carry(f), vv = r52_carry(vv);
  r52 x2 = r52_mul(bias, aa, bb);
  r52 z2 = r52_mul(zero, e, f);
  r52 x3 = r52_square(1, u);
  out->a = r52_add(x2, z2);
  out->b = r52_sub(x2, z2);

  r52 z3 = r52_combine(zero, 5, vv.v, with->x1);
  out->c = r52_add(x3, z3);
  out->d = r52_sub(x3, z3);
}
#endif

INLINE void batch_finish(fv *a, fv *b, const batch_state *state) {
  *a = r52_to_fv(state->a);
  *b = r52_to_fv(state->b);
}

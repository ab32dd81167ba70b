/* The step of batch.h on any `fv` field: Montgomery's five products and four squares. */
#pragma once
#include "../order.h"
#ifndef CURVE_A
#error "include a Montgomery curve from params/ first"
#endif
#ifndef FV_RUN
#error "include an fv field first"
#endif
NEEDS_SMALL_A(17);

/* (A, B) = (X2 + Z2, X2 - Z2) of the last double, and (C, D) likewise of the last sum. Carried. */
typedef struct {
  fv a, b, c, d;
} batch_state;

typedef struct {
  fv x1;    /* of the difference between the two points; carried */
  vec swap; /* all ones in the lanes that double (C, D), and zero in those that double (A, B) */
} batch_inputs;

NOINLINE void batch_start(batch_state *state, batch_inputs *with, const number x1[VEC_LANES]) {
  number ones[VEC_LANES];
  FOR(lane, VEC_LANES) ones[lane] = (number){{1}};
  fv one = fv_from_numbers(ones);
  with->x1 = fv_carry(fv_from_numbers(x1));
  *state =
      (batch_state){one, one, fv_carry(fv_add(with->x1, one)), fv_carry(fv_sub(with->x1, one))};
}

/* The sum does not depend on the order of the points, so nothing is exchanged. `out` lies outside
 * the inputs. A directory that defines SCHEDULED_BATCH has this as batch.S. */
#if defined(SCHEDULED_BATCH) && !defined(UNSCHEDULED)
#define batch_step CRYPTO_NAMESPACE(batch_step)
void batch_step(batch_state *out, const batch_state *in, const batch_inputs *with);
#else
INLINE void batch_step(batch_state *out, const batch_state *in, const batch_inputs *with) {
  fv aa = fv_carry(fv_square(fv_choose(with->swap, in->c, in->a)));
  fv bb = fv_carry(fv_square(fv_choose(with->swap, in->d, in->b)));
  fv da = fv_mul(in->d, in->a), cb = fv_mul(in->c, in->b);
  fv u = fv_carry(fv_add(da, cb)), v = fv_carry(fv_sub(da, cb));

  fv vv = fv_square(v), e = fv_difference(aa, bb);
  fv x2 = fv_mul(aa, bb);
  fv z2 = fv_mul(e, fv_add_multiple(bb, (CURVE_A + 2) / 4, e));
  out->a = fv_carry(fv_add(x2, z2));
  out->b = fv_carry(fv_sub(x2, z2));

  fv z3 = fv_mul_uncarried(vv, with->x1), x3 = fv_square(u);
  out->c = fv_carry(fv_add(x3, z3));
  out->d = fv_carry(fv_sub(x3, z3));
}
#endif

INLINE void batch_finish(fv *a, fv *b, const batch_state *state) { *a = state->a, *b = state->b; }

/* What the fields on AVX-512 IFMA share: fv_integers.h, whose parameters the including header
 * gives, and the multiples by small constants. It goes on to define fv_add_product and fv_square.
 * The multiplier reads 52 bits. */
#pragma once
#include "../../vec/ifma.h"
#include "fv_integers.h"
#define FV_RUN(call) call

/* start + a b, for operands a and b. */
INLINE fv fv_add_product(fv start, fv a, fv b);

INLINE fv fv_mul(fv a, fv b) { return fv_add_product(fv_zero(), a, b); }

/* The product of a limb by c splits at bit 52, which is at or above the next limb's weight. */
INLINE fv fv_add_multiple(fv a, u32 c, fv x) {
  vec carry[FV_LIMBS];
  FOR(i, FV_LIMBS) {
    vec high = vec_add_high52(vec_zero(), x.v[i], vec_all(c));
    a.v[i] = vec_add_low52(a.v[i], x.v[i], vec_all(c));
    carry[i] = vec_add(vec_shr(a.v[i], fv_width(i)), vec_shl(high, 52 - fv_width(i)));
  }
  FV_EACH(fv_receive(i, fv_kept(a, i), carry));
}

/* The operand a + c[0] x[0] + ... + c[count - 1] x[count - 1], with one round of carries. Limbs are
 * below 2^62 and c is below 2^17. With x = x0 + 2^52 x1, c x is low(c x0) + 2^52 (high(c x0) + c
 * x1). */
INLINE fv fv_carry_multiples(fv a, int count, const fv x[], const vec c[]) {
  vec carry[FV_LIMBS], excess[FV_LIMBS], all[FV_LIMBS];
  FOR(i, FV_LIMBS) {
    vec high = vec_zero(), top = vec_zero();
    FOR(n, 2) {
      if (n >= count) continue;
      a.v[i] = vec_add_low52(a.v[i], x[n].v[i], c[n]);
      high = vec_add_high52(high, x[n].v[i], c[n]);
      vec term = vec_mul(vec_shr(x[n].v[i], 52), vec_shl(c[n], 52 - fv_width(i)));
      top = n ? vec_add(top, term) : term;
    }
    excess[i] = vec_add(vec_shl(high, 52 - fv_width(i)), top);
    carry[i] = vec_shr(a.v[i], fv_width(i));
    all[i] = vec_add(excess[i], carry[i]);
  }
  /* `excess` is ready last, so it is added last where nothing wraps. */
  FV_EACH(fv_wrap(i) ? fv_receive(i, fv_kept(a, i), all)
                     : fv_receive(i, fv_receive(i, fv_kept(a, i), carry), excess));
}

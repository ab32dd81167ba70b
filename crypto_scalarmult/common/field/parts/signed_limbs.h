/* Arithmetic modulo t^n - c on n signed limbs in the radix t (Granger and Scott, "Faster ECC over
 * F_{2^521 - 1}"), all but the multiplication. The including header gives FE_LIMBS = n, FE_RADIX =
 * log2(t) and FE_WRAP = c, for a modulus that is a multiple of p.
 *
 * In a carried element, limb 0 is within 2^20 of [0, t) and the others are in it. The including
 * header says how many carried elements an operand of a product may add or subtract. */
#pragma once
#ifndef P_BITS
#error "include a header from params/ or prime/ first"
#endif
#ifndef FE_PRODUCT
#error "include a field that sets the limbs, such as field/p521.h, instead"
#endif

#define FE_LAZY
#define FE_OWN_MUL
#include "signed_linear.h"
#include "top_first.h"

/* The short coefficient reduction, for limbs of a magnitude below 2^62: the chain of top_first.h in
 * single words. */
INLINE void fe_carry(fe *r) {
  i64 sum = FE_WRAP * (r->v[FE_TOP] >> FE_RADIX);
  r->v[FE_TOP] &= FE_MASK;
  FOR(i, FE_LIMBS) {
    sum += r->v[i];
    r->v[i] = sum & FE_MASK;
    sum >>= FE_RADIX;
  }
  r->v[0] += FE_WRAP * sum;
}

INLINE void fe_mul_small(fe *r, const fe *a, u32 c) {
  fe z;
  i128 carry = 0;
  FOR_COLUMNS(k) carry = fe_settle(&z, k, product(a->v[k], c), carry);
  fe_wrap(r, &z, carry);
}

/* Algorithm 2, for any n and c: n (n + 1) / 2 products. */
FE_PRODUCT void fe_square(fe *r, const fe *a) {
  fe z;
  i128 carry = 0;
  FOR_COLUMNS(k) {
    i128 column = 0;
    FOR(i, FE_LIMBS) {
      int j = fe_partner(k, i);
      if (i <= j) column += product((i < j ? 2 : 1) * a->v[i], (i > k ? FE_WRAP : 1) * a->v[j]);
    }
    carry = fe_settle(&z, k, column, carry);
  }
  fe_wrap(r, &z, carry);
}

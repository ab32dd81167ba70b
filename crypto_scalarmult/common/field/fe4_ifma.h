/* interface/fe4.h on fv_ifma_p25519.h. Nothing is carried until a product takes it. */
#pragma once
#ifndef PRIME_P25519
#error "include prime/p25519.h, or a curve on it, first: this field takes no other prime"
#endif

#include "fv_ifma_p25519.h"

typedef fv fe4, fe4_packed;
#include "../interface/fe4.h"

INLINE fv fe4_from_numbers(const number n[4]) { return fv_from_numbers(n); }
INLINE void fe4_to_number(number *n, fv x, int lane) { fv_to_number(n, x, lane); }

INLINE fv fe4_add(fv x, fv y) { return fv_add(x, y); }
INLINE fv fe4_pack(fv x) { return x; }
INLINE fv fe4_unpack(fv x) { return x; }
INLINE fv fe4_fit(fv x, int size) { return (void)size, x; }

INLINE fv fe4_negate(fv x, int size) {
  FOR(i, 5) x.v[i] = vec_sub(vec_all((size + 1) * fv_bias(i)), x.v[i]);
  return x;
}

INLINE fv fe4_mul(fv x, fv y) { return fv_mul(fv_carry(x), fv_carry(y)); }
INLINE fv fe4_square(fv x) { return fv_square(fv_carry(x)); }

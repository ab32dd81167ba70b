/* Any p = 2^P_BITS - P_OFFSET, four elements at a time, with schoolbook products. */
#pragma once

#if P_BITS == 251
#define FE4_LIMBS 9
#define FE4_OPERAND_SIZE 1
#ifndef FE4_CARRY_ORDER
#define FE4_CARRY_ORDER 0, 3, 6, 1, 4, 7, 8, 2, 5, 0, 3, 6
#endif
#else
#define FE4_LIMBS 10
#define FE4_OPERAND_SIZE 3
#ifndef FE4_CARRY_ORDER
#define FE4_CARRY_ORDER 8, 0, 2, 4, 6, 9, 1, 3, 5, 7, 2, 4, 6, 8, 0
#endif
#endif
#include "fe4_limbs.h"

/* 1 if the product of limbs i and j has twice the weight of its column, else 0. */
INLINE int fe4_excess(int i, int j) {
  return FE4_POSITION(i) + FE4_POSITION(j) - FE4_POSITION(i + j);
}

INLINE fe4_columns fe4_mul_columns(fe4 x, fe4 y) {
  fe4_columns w;
  vec wrapped[FE4_LIMBS];
  FOR(j, FE4_LIMBS) wrapped[j] = fe4_short_times(y.v[j], P_OFFSET);
  FOR(i, FE4_LIMBS) {
    vec row[2] = {x.v[i], vec_add32(x.v[i], x.v[i])};
    FOR(j, FE4_LIMBS) {
      vec a = row[fe4_excess(i, j)], b = i + j < FE4_LIMBS ? y.v[j] : wrapped[j];
      vec *sum = &w.v[(i + j) % FE4_LIMBS];
      *sum = i ? fe4_accumulate(*sum, a, b) : vec_mul(a, b);
    }
  }
  return w;
}

INLINE fe4_columns fe4_square_columns(fe4 x) {
  fe4_columns w;
  vec wrapped[FE4_LIMBS];
  FOR(j, FE4_LIMBS) wrapped[j] = fe4_short_times(x.v[j], P_OFFSET);
  FOR(i, FE4_LIMBS) {
    vec twice = vec_add32(x.v[i], x.v[i]), row[3] = {x.v[i], twice, vec_add32(twice, twice)};
    FOR_RANGE(j, i, FE4_LIMBS) {
      vec a = row[fe4_excess(i, j) + (i != j)], b = i + j < FE4_LIMBS ? x.v[j] : wrapped[j];
      vec *sum = &w.v[(i + j) % FE4_LIMBS];
      *sum = i ? fe4_accumulate(*sum, a, b) : vec_mul(a, b);
    }
  }
  return w;
}

/* Counts the arithmetic on limbs in all code that follows, if COUNTING is defined. As Goetschmann
 * et al. do, it counts every lane, a fused multiply-add as two, and nothing for moving data. With
 * integers, bitwise operations and shifts count too. With doubles, only flops do. */
#pragma once
#ifdef DOUBLES
#include "common/vec/double.h"
#else
#include "common/vec/pairs.h"
#endif

#ifndef COUNTING
#define TALLY(n, value) (value)
#else
static u64 operations;
NOINLINE void tally(int n) { operations += (u64)n; }
#define TALLY(n, value) (tally(n), value)

#ifdef DOUBLES
#define dvec_fma(x, y, z) TALLY(8, dvec_fma(x, y, z))
/* The field's only use of this is a subtraction, written as a product by 1. */
#define dvec_fnma(x, y, z) TALLY(4, dvec_fnma(x, y, z))
#define dvec_add(x, y) TALLY(4, dvec_add(x, y))
#define dvec_sub(x, y) TALLY(4, dvec_sub(x, y))
#define dvec_mul(x, y) TALLY(4, dvec_mul(x, y))
#else
#define vec_add(x, y) TALLY(4, vec_add(x, y))
#define vec_sub(x, y) TALLY(4, vec_sub(x, y))
#define vec_mul(x, y) TALLY(4, vec_mul(x, y))
#define vec_and(x, y) TALLY(4, vec_and(x, y))
#define vec_xor(x, y) TALLY(4, vec_xor(x, y))
#define vec_shl(x, n) TALLY(4, vec_shl(x, n))
#define vec_shr(x, n) TALLY(4, vec_shr(x, n))
#define vec_shl_each(x, n) TALLY(4, vec_shl_each(x, n))
#endif
#endif

/* A second definition of the headers in common/vec/. Each operation prints itself, as
 * "ID OPERATION IMMEDIATE OPERAND...", and its value is that ID. See trace.py. */
#pragma once
#include "common/lane_names.h"
#include "common/word.h"
#include <stdio.h>

#if defined(BATCH_LANES)
#undef VEC_LANES
#define VEC_LANES BATCH_LANES
#elif !defined(VEC_LANES)
#define VEC_LANES 4
#endif
#ifndef BATCH_LANES
#define BATCH_LANES VEC_LANES
#endif

typedef struct {
  int id;
} vec, dvec, wide;

static vec record(const char *operation, int immediate, int count, const vec *operands) {
  static int next;
  printf("%d %s %d", next, operation, immediate);
  for (int i = 0; i < count; i++) printf(" %d", operands[i].id);
  printf("\n");
  return (vec){next++};
}
#define RECORD(operation, immediate, ...)                                                          \
  record(operation, immediate, sizeof (vec[]){__VA_ARGS__} / sizeof(vec), (vec[]){__VA_ARGS__})

static void record_inputs(const char *name, void *object, size_t size) {
  for (int i = 0; i < (int)(size / sizeof(vec)); i++) ((vec *)object)[i] = record(name, i, 0, NULL);
}

/* Ends a routine that has no state. */
static void record_outputs(const void *object, size_t size) {
  for (int i = 0; i < (int)(size / sizeof(vec)); i++) RECORD("output", i, ((const vec *)object)[i]);
  record("result", VEC_LANES, 0, NULL);
}

/* A constant's lanes are printed as part of its name; `period` of them repeat. */
static vec record_constant(const void *lanes, int period) {
  char name[256] = "constant";
  for (int i = 0; i < VEC_LANES; i++) {
    unsigned long long lane;
    memcpy(&lane, (const char *)lanes + 8 * (i % period), 8);
    sprintf(name + strlen(name), ":%llx", lane);
  }
  return record(name, 0, 0, NULL);
}

/* A load from this table is an input, and any other is a constant. */
static uintptr_t table_start, table_size;
static void record_table(const void *table, size_t size) {
  table_start = (uintptr_t)table, table_size = size;
}
static vec vec_load(const u64 *lanes) {
  uintptr_t offset = (uintptr_t)lanes - table_start;
  if (offset >= table_size) return record_constant(lanes, VEC_LANES);
  return record("extra", (int)(offset / (8 * VEC_LANES)), 0, NULL);
}

#define vec_zero() vec_all(0)
#define vec_all(x) record_constant((u64[]){x}, 1)
#define vec_quad(...) record_constant((u64[]){__VA_ARGS__}, 4)
#define vec_eight(...) record_constant((u64[]){__VA_ARGS__}, 8)
#define dvec_zero() vec_zero()
#define dvec_all(x) record_constant((double[]){x}, 1)
#define dvec_quad(...) record_constant((double[]){__VA_ARGS__}, 4)

#define vec_opaque(x) (x)
#define vec_add(x, y) RECORD("vpaddq", 0, x, y)
#define vec_sub(x, y) RECORD("vpsubq", 0, x, y)
#define vec_mul(x, y) RECORD("vpmuludq", 0, x, y)
#define vec_shl(x, n) RECORD("vpsllq", n, x)
#define vec_shr(x, n) RECORD("vpsrlq", n, x)
#define vec_shl_each(x, n) RECORD("vpsllvq", 0, x, n)
/* AVX2's bitwise operations have a form for doubles and one for integers, and a value is a cycle
 * late where it passes from one kind to the other. A routine with no doubles sets this. */
static int integer_forms;
#define BITWISE(name) (VEC_LANES == 8 ? "vp" name "q" : integer_forms ? "vp" name : "v" name "pd")
#define vec_and(x, y) RECORD(BITWISE("and"), 0, x, y)
#define vec_or(x, y) RECORD(BITWISE("or"), 0, x, y)
#define vec_xor(x, y) RECORD(BITWISE("xor"), 0, x, y)
#define vec_choose(mask, set, clear) vec_xor(clear, vec_and(mask, vec_xor(set, clear)))
#if VEC_LANES == 8
#define vec_choose_lanes(mask, set, clear) RECORD("vpternlogq", 0xb8, clear, mask, set)
#else
#define vec_choose_lanes dvec_choose
#endif
#define vec_swap_pairs(x) RECORD("vpshufd", 0x4e, x)
#define vec_evens(x, y) RECORD("vpunpcklqdq", 0, x, y)
#define vec_odds(x, y) RECORD("vpunpckhqdq", 0, x, y)
#define vec_straddle(x, y) RECORD("vpalignr", 8, y, x)
#define vec_flip dvec_flip
#define vec_blend(x, y, ...)                                                                       \
  (integer_forms ? RECORD("vpblendd", 3 * TWO_BITS_EACH(__VA_ARGS__), x, y)                        \
                 : dvec_blend(x, y, __VA_ARGS__))
#define vec_permute32(x, from) RECORD("vpermd", 0, from, x)
#define vec_pick(x, from) RECORD("vpermq", 0, from, x)
vec vec_exchange(vec x, int distance) {
  if (distance == 1) return vec_swap_pairs(x);
  if (VEC_LANES == 4) return RECORD("vpermpd", 0x4e, x);
  u64 from[VEC_LANES];
  FOR(i, VEC_LANES) from[i] = i ^ distance;
  return vec_pick(x, record_constant(from, VEC_LANES));
}
#define vec_negate_odds(x) RECORD("negate-odds", 0, x)
#define vec_add_low52(sum, x, y) RECORD("vpmadd52luq", 0, sum, x, y)
#define vec_add_high52(sum, x, y) RECORD("vpmadd52huq", 0, sum, x, y)
#define vec_shuffle(x, ...) RECORD("vpermpd", TWO_BITS_EACH(__VA_ARGS__), x)
#define vec_in_pairs(x, ...) RECORD("vpermilpd", IN_PAIRS_BITS(__VA_ARGS__), x)
#define vec_pick_in_pairs(x, from) RECORD("within-pairs", 0, x, from)
#define vec_add_where(x, y, which) RECORD("masked-vpaddq", which, x, y)
#define vec_sub_where(x, y, which) RECORD("masked-vpsubq", which, x, y)
#define vec_take_where(x, y, which) RECORD("vpblendmq", which, x, y)

#define wide_all vec_all
#define wide_opaque vec_opaque
#define wide_add vec_add
#define wide_sub vec_sub
#define wide_shl vec_shl
#define wide_shr vec_shr
#define wide_shr_signed(x, n) RECORD("vpsraq", n, x)
#define wide_low_bits(x, count) vec_and(x, vec_all(LOW_BITS(count)))
#define wide_choose vec_choose_lanes
#define wide_add_low52 vec_add_low52
#define wide_add_high52 vec_add_high52

#define ROUNDING_TO_NEAREST(call) call
#define dvec_shuffle vec_shuffle
#define dvec_from_bits(x) (x)
#define dvec_and vec_and
#define dvec_or vec_or
#define dvec_xor vec_xor
#define dvec_bits(x) (x)
#define dvec_opaque(x) (x)
#define dvec_add(x, y) RECORD("vaddpd", 0, x, y)
#define dvec_sub(x, y) RECORD("vsubpd", 0, x, y)
#define dvec_mul(x, y) RECORD("vmulpd", 0, x, y)
#define dvec_fma(x, y, z) RECORD("vfmadd", 0, z, x, y)
#define dvec_fms(x, y, z) RECORD("vfmsub", 0, z, x, y)
#define dvec_fnma(x, y, z) RECORD("vfnmadd", 0, z, x, y)
#define dvec_evens(x, y) RECORD("vunpcklpd", 0, x, y)
#define dvec_odds(x, y) RECORD("vunpckhpd", 0, x, y)
#define dvec_straddle(x, y) RECORD("vshufpd", 5, x, y)
#define dvec_swap_pairs(x) RECORD("vpermilpd", 5, x)
#define dvec_within_pairs(x, odd) RECORD("within-pairs", 0, x, odd)
#define dvec_flip(x) RECORD("flip", 0, x)
#define dvec_blend(x, y, ...) RECORD("vblendpd", ONE_BIT_EACH(__VA_ARGS__), x, y)
#define dvec_choose(mask, set, clear) RECORD("vblendvpd", 0, clear, set, mask)

/* The fields use these outside the step. A step that uses one does not link. */
vec wide_exchange(), wide_load(), wide_bits();
void vec_store(), dvec_store();

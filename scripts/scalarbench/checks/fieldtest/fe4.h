/* A field of the 4-way ladders (common/field/parts/fe4.h), for driver.h. */
#include "common/field/parts/fe4.h"

#define HAS_SUMS
#define FACTOR FE4_FACTOR
enum { LANES = 4 };
typedef fe4_packed value;

static value load(const number *n) { return fe4_from_numbers(n); }
static void store(number *n, value x) {
  for (int lane = 0; lane < LANES; lane++) fe4_to_number(&n[lane], x, lane);
}

NOINLINE value add(value a, value b) { return fe4_add(a, b); }
NOINLINE value negate(value a) { return fe4_negate(a, 1); }
NOINLINE value hadamard(value a, int size) { return fe4_hadamard(a, size); }
NOINLINE value mul(value a, value b) { return fe4_pack(fe4_mul(fe4_unpack(a), fe4_unpack(b))); }
NOINLINE value square(value a) { return fe4_pack(fe4_square(fe4_unpack(a))); }
NOINLINE value odds(value a, value b) { return fe4_odds(a, b); }
NOINLINE value upper_half_from(value a, value b) { return fe4_blend(a, b, LANES_CD); }
NOINLINE value exchange(value a, int distance) {
  return distance == 1 ? fe4_swap_pairs(a) : fe4_shuffle(a, ~(u64)0, ABCD);
}

#ifdef USES_nath_sarkar4
/* Unlike an operand of a product, b must have no junk in the high halves of its lanes. */
NOINLINE value scale_add(value a, u32 c, value b) {
  fe4 clean = fe4_unpack(b);
  FOR(i, FE4_LIMBS) clean.v[i] = vec_and(clean.v[i], vec_all(LOW_BITS(32)));
  return fe4_pack(fe4_carry(fe4_add_multiple(clean, fe4_unpack(a), vec_all(c))));
}
#endif
#ifdef USES_kummer4
NOINLINE value square_scaled_hadamard(value a, value b, u64 even, u64 odd) {
  fe4_columns w = fe4_scale(fe4_mul_columns(fe4_unpack(a), fe4_unpack(b)), even, odd);
  return fe4_pack(fe4_square(fe4_hadamard_scaled(w)));
}
#endif

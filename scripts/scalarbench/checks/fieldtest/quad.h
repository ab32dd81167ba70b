/* A field of common/field/parts/p521_quad.h, for driver.h. The program rounds to nearest
 * throughout. */
#define HAS_SUMS
enum { LANES = 4 };
typedef quad value;

static value load(const number *n) {
  quad x;
  return quad_from_numbers(&x, n), x;
}
static void store(number *n, value x) {
  for (int lane = 0; lane < LANES; lane++) quad_to_number(&n[lane], &x, lane);
}

NOINLINE value add(value a, value b) { return quad_add(&a, &a, &b), a; }
NOINLINE value sub(value a, value b) { return quad_sub(&b, &a, &b), b; }
NOINLINE value negate(value a) { return quad_negate_where(&a, vec_all(~(u64)0)), a; }
NOINLINE value carry(value a) { return quad_carry(&a), a; }
NOINLINE value mul(value a, value b) { return quad_mul(&b, &a, &b), b; }
NOINLINE value mul_short(value a, value b) { return quad_mul_short(&b, &a, &b), b; }
NOINLINE value square(value a) { return quad_square(&a, &a), a; }

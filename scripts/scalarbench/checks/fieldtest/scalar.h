/* A scalar field (common/field/parts/limbwise.h), for driver.h. Results overwrite an operand. */
#ifdef USES_element
#include "common/curve/parts/element.h"
#define DEGREE FIELD_DEGREE
#else
#define DEGREE 1
#endif
#ifdef USES_p25519
#include "common/field/p25519_fermat.h"
#elif defined(USES_p521)
#include "common/field/p521_fermat.h"
#endif

#define HAS_SUMS
enum { LANES = DEGREE };
typedef fe value;

static value load(const number *n) {
  fe x;
  return fe_from_number(&x, n), x;
}
static void store(number *n, value x) { fe_to_number(n, &x); }

NOINLINE value add(value a, value b) { return fe_add(&a, &a, &b), a; }
NOINLINE value sub(value a, value b) { return fe_sub(&b, &a, &b), b; }
NOINLINE value mul(value a, value b) { return fe_mul(&b, &a, &b), b; }
NOINLINE value square(value a) { return fe_square(&a, &a), a; }
NOINLINE value times(value a, u32 c) { return fe_mul_small(&a, &a, c), a; }
NOINLINE value either(int second, value a, value b) { return fe_move(&a, &b, -(u64)second), a; }

#ifdef USES_element
NOINLINE value negate(value a) { return fe_negate(&a, &a), a; }
NOINLINE value carry(value a) { return fe_carry(&a), a; }
NOINLINE value invert(value a) { return fe_invert(&a, &a), a; }
#endif
#if defined(USES_p25519) || defined(USES_p521)
NOINLINE value fermat(value a) { return fe_invert_fermat(&a, &a), a; }
#endif

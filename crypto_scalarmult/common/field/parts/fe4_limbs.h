/* What the 4x1 fields on 32-bit multipliers share: all of interface/fe4.h but the columns of a
 * product. The including header has defined
 *
 *   FE4_LIMBS          5 or more
 *   FE4_OPERAND_SIZE   the largest size that a product takes
 *   FE4_CARRY_ORDER    the limbs that a carry leaves, in order, if it has a better one than
 * fe4_carry's FE4_COLUMNS        the columns of a product, if there is one more than there are
 * limbs FE4_POSITION(i)    limb i's weight as a power of 2, if it is not ceil(P_BITS i / FE4_LIMBS)
 *
 * and goes on to define fe4_mul_columns and fe4_square_columns. */
#pragma once
#ifndef P_BITS
#error "include a header from params/ or prime/ first"
#endif
#ifndef FE4_LIMBS
#error "include a field that sets the limbs, such as field/fe4_schoolbook.h, instead"
#endif

#include "../../number.h"
#include "../../vec/integer.h"

#ifndef FE4_POSITION
#define FE4_POSITION(i) ((P_BITS * (i) + FE4_LIMBS - 1) / FE4_LIMBS)
#endif
#ifndef FE4_COLUMNS
#define FE4_COLUMNS FE4_LIMBS
#endif
enum { FE4_PAIRS = (FE4_LIMBS + 1) / 2, FE4_TOP = FE4_LIMBS - 1 };

/* A limb is the low half of a lane. The high half is zero in a product, and is otherwise junk that
 * vec_mul does not read. */
typedef struct {
  vec v[FE4_LIMBS];
} fe4;

/* Squeezed, as Hisil et al. call it: limbs i and i + FE4_PAIRS are the halves of v[i]. */
typedef struct {
  vec v[FE4_PAIRS];
} fe4_packed;

/* A product before its carries, in whole lanes. */
typedef struct {
  vec v[FE4_COLUMNS];
} fe4_columns;
#include "../../interface/fe4.h"

INLINE fe4_columns fe4_mul_columns(fe4 x, fe4 y);
INLINE fe4_columns fe4_square_columns(fe4 x);

INLINE int fe4_width(int i) {
  return (i == FE4_TOP ? P_BITS : FE4_POSITION(i + 1)) - FE4_POSITION(i);
}
INLINE u64 fe4_mask(int i) { return LOW_BITS(fe4_width(i)); }

/* Limb i of 2^P_BITS - p, which a carry out of the top limb comes back as. */
INLINE u64 fe4_wrap(int i) {
#ifdef P_MIDDLE
  int shift = P_MIDDLE - FE4_POSITION(i);
  if (shift >= 0 && shift < fe4_width(i)) return (u64)1 << shift;
#endif
  return i ? 0 : P_OFFSET;
}

INLINE u64 fe4_p_limb(int i) { return fe4_mask(i) + (i == 0) - fe4_wrap(i); }

/* f(i) and f(i + FE4_PAIRS), squeezed. */
#define FE4_PAIR(f, i)                                                                             \
  ((u64)f(i) | ((i) + FE4_PAIRS < FE4_LIMBS ? (u64)f((i) + FE4_PAIRS) << 32 : 0))

INLINE fe4_packed fe4_pack(fe4 x) {
  fe4_packed r;
  FOR(i, FE4_PAIRS) r.v[i] = x.v[i];
  FOR(i, FE4_LIMBS - FE4_PAIRS) r.v[i] = vec_or(r.v[i], vec_shl(x.v[i + FE4_PAIRS], 32));
  return r;
}

INLINE fe4 fe4_unpack(fe4_packed x) {
  fe4 r;
  FOR(i, FE4_PAIRS) r.v[i] = x.v[i];
  FOR(i, FE4_LIMBS - FE4_PAIRS) r.v[i + FE4_PAIRS] = vec_shr(x.v[i], 32);
  return r;
}

INLINE fe4_packed fe4_from_numbers(const number n[4]) {
  fe4 r;
  FOR(i, FE4_LIMBS) {
    u64 limb[4];
    FOR(lane, 4) limb[lane] = number_bits(&n[lane], FE4_POSITION(i), fe4_width(i));
    /* Through memory: in registers, clang uses a form of vmovq that valgrind 3.19 cannot decode. */
    __asm__("" : "+m"(limb));
    r.v[i] = vec_load(limb);
  }
  return fe4_pack(r);
}

INLINE void fe4_to_number(number *n, fe4_packed x, int lane) {
  fe4 limbs = fe4_unpack(x);
  *n = (number){{0}};
  FOR(i, FE4_LIMBS) {
    u64 lanes[4];
    vec_store(lanes, limbs.v[i]);
    number_add_limb(n, (u32)lanes[lane], FE4_POSITION(i));
  }
  number_reduce(n);
}

INLINE fe4_packed fe4_add(fe4_packed x, fe4_packed y) {
  FOR(i, FE4_PAIRS) x.v[i] = vec_add32(x.v[i], y.v[i]);
  return x;
}

INLINE fe4_packed fe4_negate(fe4_packed x, int size) {
  FOR(i, FE4_PAIRS) x.v[i] = vec_sub32(vec_all((size + 1) * FE4_PAIR(fe4_p_limb, i)), x.v[i]);
  return x;
}

/* x c, for x < 2^32 and a constant c. */
INLINE vec fe4_short_times(vec x, u64 c) {
  return c == 1 ? x : c == 2 ? vec_add(x, x) : vec_mul(x, vec_opaque(vec_all(c)));
}

/* sum + x c, for any x and a constant 1 <= c < 32. The barriers keep the shifts from becoming a
 * 64-bit product. */
INLINE vec fe4_add_long_times(vec sum, vec x, u64 c) {
  vec rest = c & 2 ? vec_opaque(vec_add(x, x)) : vec_zero();
  FOR_RANGE(bit, 2, 5)
    if (c >> bit & 1) rest = vec_opaque(vec_add(rest, vec_shl(x, bit)));
  return vec_add(c & 1 ? vec_opaque(vec_add(sum, x)) : sum, rest);
}

/* The fast carry: out of all limbs at once, in squeezed form. From size 7 it leaves each limb at
 * most 7 P_OFFSET above its mask. Only primes without a middle term need it. */
INLINE fe4_packed fe4_fit(fe4_packed x, int size) {
  if (size <= FE4_OPERAND_SIZE) return x;
  vec out[FE4_PAIRS];
  FOR(i, FE4_PAIRS) {
    out[i] = vec_shr32_each(x.v[i], vec_all(FE4_PAIR(fe4_width, i)));
    x.v[i] = vec_and(x.v[i], vec_all(FE4_PAIR(fe4_mask, i)));
  }
  vec top = vec_shr(out[FE4_TOP - FE4_PAIRS], 32);
  x.v[0] = vec_add32(x.v[0], vec_shl(out[FE4_PAIRS - 1], 32));
  x.v[0] = vec_add32(x.v[0], fe4_short_times(top, P_OFFSET));
  if (FE4_LIMBS % 2) out[FE4_PAIRS - 2] = vec_and(out[FE4_PAIRS - 2], vec_all(LOW_BITS(32)));
  FOR_RANGE(i, 1, FE4_PAIRS) x.v[i] = vec_add32(x.v[i], out[i - 1]);
  return x;
}

/* Adds a carry out of limb i to the limbs that it enters. A short one is below 2^32. */
INLINE void fe4_pass_on(vec *w, int i, vec carry, int is_short) {
  if (i < FE4_TOP) {
    w[i + 1] = vec_add(w[i + 1], carry);
    return;
  }
  FOR(j, FE4_LIMBS)
    if (fe4_wrap(j))
      w[j] = is_short ? vec_add(w[j], fe4_short_times(carry, fe4_wrap(j)))
                      : fe4_add_long_times(w[j], carry, fe4_wrap(j));
}

/* Adds the high half of x, a column at limb i, times (even, odd, even, odd) to the limbs above it.
 * With the low half's product at limb i, that is a multiple of the whole column. */
INLINE void fe4_add_high(vec *w, int i, vec x, u64 even, u64 odd) {
  vec high = vec_shr(x, 32);
  FOR(j, FE4_LIMBS) {
    u64 c = (i < FE4_TOP ? j == i + 1 : fe4_wrap(j)) * ((u64)1 << (32 - fe4_width(i)));
    if (c)
      w[j] =
          vec_add(w[j], vec_mul(high, vec_opaque(vec_quad(c * even, c * odd, c * even, c * odd))));
  }
}

/* Adds P_OFFSET x to the columns, where x is a column at limb i, below the top. */
INLINE void fe4_add_wrapped(vec *w, int i, vec x) {
  w[i] = vec_add(w[i], fe4_short_times(x, P_OFFSET));
  fe4_add_high(w, i, x, P_OFFSET, P_OFFSET);
}

/* The limb that carry n leaves. An order interleaves several short chains: an extra chain costs one
 * more carry, and shortens the wait for the next product. */
#ifdef FE4_CARRY_ORDER
enum { FE4_CARRIES = sizeof (int[]){FE4_CARRY_ORDER} / sizeof(int) };
INLINE int fe4_carried_limb(int n) {
  const int order[] = {FE4_CARRY_ORDER};
  return order[n];
}
#else
/* The even limbs from the top down, the odd ones, the even ones again, and limb 1, which by then
 * holds P_OFFSET times what left the top. */
enum { FE4_CARRIES = FE4_LIMBS + FE4_PAIRS + 1 };
INLINE int fe4_carried_limb(int n) {
  if (n == FE4_CARRIES - 1) return 1;
  n %= FE4_LIMBS;
  return n < FE4_PAIRS ? 2 * (FE4_PAIRS - 1 - n) : 2 * (FE4_LIMBS - n) - 1;
}
#endif

/* Leaves size 17/16 at most; in the papers' fields, each limb less than 2^14 above its mask. */
INLINE fe4 fe4_carry(fe4_columns w) {
  int top_is_short = 0;
  FOR(n, FE4_CARRIES) {
    int i = fe4_carried_limb(n);
    vec carry = vec_shr(w.v[i], fe4_width(i));
    w.v[i] = vec_and(w.v[i], vec_all(fe4_mask(i)));
    if (FE4_COLUMNS > FE4_LIMBS && i == FE4_TOP && !top_is_short) {
      /* The extra column takes the first carry out of the top limb, and comes back by halves. */
      fe4_add_wrapped(w.v, 0, vec_add(w.v[FE4_COLUMNS - 1], carry));
    } else if (P_OFFSET >= 32 && i == FE4_TOP && !top_is_short) {
      fe4_add_wrapped(w.v, 0, carry);
    } else {
      fe4_pass_on(w.v, i, carry, top_is_short);
    }
    top_is_short |= i == FE4_TOP;
  }
  fe4 r;
  FOR(i, FE4_LIMBS) r.v[i] = w.v[i];
  return r;
}

INLINE fe4 fe4_mul(fe4 x, fe4 y) { return fe4_carry(fe4_mul_columns(x, y)); }
INLINE fe4 fe4_square(fe4 x) { return fe4_carry(fe4_square_columns(x)); }

/* x + y c, for a product x. */
INLINE fe4_columns fe4_add_multiple(fe4 x, fe4 y, vec c) {
  fe4_columns w = {{vec_zero()}};
  FOR(i, FE4_LIMBS) w.v[i] = vec_add(x.v[i], vec_mul(y.v[i], vec_opaque(c)));
  return w;
}

enum { FE4_SCALE_LIMIT = 1700 };

/* w (even, odd, even, odd), for constants up to FE4_SCALE_LIMIT. Multiplying the columns by halves
 * shortens them as a round of carries would: each ends below that of 2^22 p. */
INLINE fe4_columns fe4_scale(fe4_columns w, u64 even, u64 odd) {
  fe4_columns r = w;
  FOR(i, FE4_LIMBS) r.v[i] = vec_mul(w.v[i], vec_opaque(vec_quad(even, odd, even, odd)));
  FOR(i, FE4_LIMBS) fe4_add_high(r.v, i, w.v[i], even, odd);
  return r;
}

/* fe4_hadamard of fe4_scale's columns, with one round of carries. That leaves size 2.4 in the
 * ten-limb fields, and 1.15 in 2^251 - 9, whose square then has columns below 2^63.1. */
INLINE fe4 fe4_hadamard_scaled(fe4_columns w) {
  fe4 r;
  FOR(i, FE4_LIMBS) {
    vec negative = vec_sub(vec_all(fe4_p_limb(i) << 22), w.v[i]);
    w.v[i] = vec_add(vec_swap_pairs(w.v[i]), vec_blend(w.v[i], negative, LANES_BD));
    r.v[i] = vec_and(w.v[i], vec_all(fe4_mask(i)));
  }
  FOR(i, FE4_LIMBS) fe4_pass_on(r.v, i, vec_shr(w.v[i], fe4_width(i)), 1);
  return r;
}

/* sum + x y. Without the barrier, compilers form all the products first and spill them. */
INLINE vec fe4_accumulate(vec sum, vec x, vec y) { return vec_opaque(vec_add(sum, vec_mul(x, y))); }

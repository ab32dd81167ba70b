/* Six signed limbs in radix 2^43; 2^258 = 152. */
#include "common/number.h"
typedef struct {
  i64 v[6];
} fe;
#include "common/interface/fe.h"
INLINE void squash(fe *r, i128 w[6]) {
  FOR(i, 5) {
    w[i + 1] += w[i] >> 43;
    w[i] &= LOW_BITS(43);
  }
  w[0] += (w[5] >> 43) * 152;
  w[5] &= LOW_BITS(43);
  w[1] += w[0] >> 43;
  w[0] &= LOW_BITS(43);
  FOR(i, 6) r->v[i] = (i64)w[i];
}
INLINE void fe_from_number(fe *r, const number *n) {
  FOR(i, 6) r->v[i] = number_bits(n, 43 * i, 43);
}
INLINE void fe_to_number(number *n, const fe *a) {
  *n = (number){{0}};
  FOR(i, 6) number_add_limb(n, a->v[i], 43 * i);
  number_reduce(n);
}
INLINE void fe_set_small(fe *r, u32 c) { *r = (fe){{c}}; }
INLINE void fe_add(fe *r, const fe *a, const fe *b) {
  FOR(i, 6) r->v[i] = a->v[i] + b->v[i];
}
INLINE void fe_sub(fe *r, const fe *a, const fe *b) {
  FOR(i, 6) r->v[i] = a->v[i] - b->v[i];
}
INLINE void fe_mul(fe *r, const fe *a, const fe *b) {
  i128 w[6] = {0};
  FOR(i, 6)
    FOR(j, 6) w[(i + j) % 6] += (i128)a->v[i] * (i + j < 6 ? b->v[j] : b->v[j] * 152);
  squash(r, w);
}
INLINE void fe_square(fe *r, const fe *a) { fe_mul(r, a, a); }
INLINE void fe_mul_small(fe *r, const fe *a, u32 c) {
  i128 w[6];
  FOR(i, 6) w[i] = (i128)a->v[i] * c;
  squash(r, w);
}
INLINE void fe_swap(fe *a, fe *b, u64 mask) {
  FOR(i, 6) {
    i64 t = (a->v[i] ^ b->v[i]) & mask;
    a->v[i] ^= t;
    b->v[i] ^= t;
  }
}
INLINE void fe_move(fe *r, const fe *a, u64 mask) {
  FOR(i, 6) r->v[i] ^= (r->v[i] ^ a->v[i]) & mask;
}

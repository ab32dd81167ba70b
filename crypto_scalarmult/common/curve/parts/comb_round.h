/* Lane-wise addition on -x^2 + y^2 = 1 + d x^2 y^2, in the extended coordinates of Hisil, Wong,
 * Carter and Dawson, on an `fv` field. It has no exceptions among points of odd order, which all of
 * a comb's are; and none at all where -1 is a square and d is not, as on edwards25519. */
#pragma once
#ifndef FV_RUN
#error "include an fv field first"
#endif

/* A point before the last products of its addition: (X, Y, Z, T) = (E F, G H, F G, E H). */
typedef struct {
  fv e, f, g, h;
} comb_sum;

/* (Y + X, Y - X, T) of a point, as operands. A second operand has 2 d T for T. */
typedef struct {
  fv plus, minus, t;
} comb_point;

/* Also gives Z, as a product. F and H are always on the right, so what a product prepares of an
 * operand is shared. */
INLINE comb_point comb_complete(const comb_sum *s, fv *z) {
  fv x = fv_mul(s->e, s->f), y = fv_mul(s->g, s->h);
  fv plus = fv_carry(fv_add(y, x)), minus = fv_carry(fv_sub(y, x));
  fv t = fv_carry(fv_mul(s->e, s->h));
  *z = fv_mul(s->g, s->f);
  return (comb_point){plus, minus, t};
}

/* p + q, where zz is the product of their Z. */
INLINE comb_sum comb_add(const comb_point *p, const comb_point *q, fv zz, vec negative) {
  fv c = fv_mul(p->t, q->t), d = fv_add(zz, zz);
  fv difference = fv_carry(fv_sub(d, c)), sum = fv_carry(fv_add(d, c));
  fv f = fv_choose(negative, sum, difference), g = fv_choose(negative, difference, sum);
  fv a = fv_mul(p->minus, q->minus), b = fv_mul(p->plus, q->plus);
  return (comb_sum){fv_carry(fv_sub(b, a)), f, g, fv_carry(fv_add(b, a))};
}

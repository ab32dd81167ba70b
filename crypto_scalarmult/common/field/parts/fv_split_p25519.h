/* The products of fv_split.h for 2^255 - 19: 27 limb products in place of 36.
 *
 * The even limbs of a are an element e of Z[y] / (y^3 - 19), where y = 2^85, and the odd limbs are
 * t o, where t = 2^43. With e' and t o' likewise for b, the product's limbs are
 *
 *   t * even = (t e + t o) e' + t o (t^2 o' - e'),
 *   odd      = (t e + t o) e' + e (t o' - t e').
 *
 * That is Karatsuba's method, transposed: the sums are taken before the products. Each column of
 * the shared product goes on as both an even and an odd column, so none are taken afterwards. */
#pragma once
#ifndef FV_RUN
#error "include fv_split.h, which includes this header"
#endif

/* x / y^3: what a limb is multiplied by where its product wraps. */
INLINE dvec fv_wrapped(dvec x) { return dvec_mul(x, dvec_all(fv_wrap(6, 0))); }

/* Adds column k of a product of three limbs by three. The limb x[0] is ready last. */
INLINE void fv_third(fv_column *c, int k, const dvec x[3], const dvec y[3]) {
  FOR(n, 3) {
    int i = 2 - n;
    fv_column_add(c, x[i], i > k ? fv_wrapped(y[k + 3 - i]) : y[k - i]);
  }
}

/* The shared start of columns 2 k and 2 k + 1: fv_column_start's for the first, times t. */
INLINE double fv_shared_start(int k) { return 3 * two_to(fv_position(2 * k + 1) + 43 + 53); }

/* The limb (column's low part) * scale + high, where `high` is of the column below. */
INLINE dvec fv_join(const fv_column *c, double scale, dvec high) {
  return dvec_fma(c->latest, dvec_all(scale), dvec_fma(c->low, dvec_all(scale), high));
}

INLINE fv fv_karatsuba(fv a, fv b, int uncarried) {
  const double t = two_to(43), wrap = fv_wrap(6, 0);
  dvec a_even[3], a_odd[3], a_sum[3], b_even[3], for_even[3], for_odd[3];
  FOR(i, 3) {
    a_even[i] = a.v[2 * i], a_odd[i] = a.v[2 * i + 1], b_even[i] = b.v[2 * i];
    a_sum[i] = dvec_fma(a_even[i], dvec_all(t), a_odd[i]);
    for_even[i] = dvec_fms(b.v[(2 * i + 5) % 6], dvec_all(i ? t : t * wrap), b_even[i]);
    for_odd[i] = dvec_fma(b_even[i], dvec_all(-t), b.v[2 * i + 1]);
  }

  fv r;
  fv_column even[3], odd[3];
  FOR(k, 3) {
    dvec start = dvec_all(fv_shared_start(k));
    even[k] = fv_column_from(start);
    fv_third(&even[k], k, a_sum, b_even);
    odd[k] = even[k];
    fv_third(&even[k], k, a_odd, for_even);
    fv_third(&odd[k], k, a_even, for_odd);
    dvec high = dvec_fma(dvec_sub(even[k].high, start), dvec_all(1 / t), odd[k].low);
    r.v[2 * k + 1] = dvec_add(high, odd[k].latest);
    if (k)
      r.v[2 * k] =
          fv_join(&even[k], 1 / t, dvec_sub(odd[k - 1].high, dvec_all(fv_shared_start(k - 1))));
  }

  dvec top = odd[2].high;
  if (uncarried) {
    /* 19 times the top column would be too long for limb 0, so its upper part goes to limb 1. */
    double magic = 3 * two_to(fv_position(7) + 51);
    dvec upper = dvec_sub(dvec_add(top, dvec_all(magic - fv_shared_start(2))), dvec_all(magic));
    top = dvec_sub(top, upper);
    r.v[1] = dvec_fma(upper, dvec_all(wrap), r.v[1]);
  }
  r.v[0] =
      fv_join(&even[0], 1 / t, dvec_fms(top, dvec_all(wrap), dvec_all(fv_shared_start(2) * wrap)));
  return r;
}

INLINE fv fv_mul(fv a, fv b) { return fv_karatsuba(a, b, 0); }
INLINE fv fv_mul_uncarried(fv a, fv b) { return fv_karatsuba(a, b, 1); }

/* Each pair of limbs once: 21 limb products. */
INLINE fv fv_square(fv a) {
  fv_column column[6];
  dvec high[6];
  FOR(k, 6) {
    column[k] = fv_column_from(fv_column_start(k));
    FOR(n, 6) {
      int i = 5 - n, j = (k + 6 - i) % 6;
      if (j < i) continue;
      dvec x = i < j ? dvec_add(a.v[i], a.v[i]) : a.v[i];
      fv_column_add(&column[k], x, i > k ? fv_wrapped(a.v[j]) : a.v[j]);
    }
    high[k] = dvec_sub(column[k].high, fv_column_start(k));
  }
  FV_EACH(dvec_add(fv_receive(i, column[i].low, high), column[i].latest));
}

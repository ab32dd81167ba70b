/* The products of fv_split.h for 2^261 - 2^131 - 1, by the schoolbook method. */
#pragma once
#ifndef FV_RUN
#error "include fv_split.h, which includes this header"
#endif

enum { FV_PLAIN, FV_SQUARE };

INLINE fv fv_columns(fv a, fv b, int kind) {
  fv_column column[6];
  FOR(k, 6) column[k] = fv_column_from(fv_column_start(k));
  /* Terms go by their later limb, so that a product can start before its operands are whole. */
  FOR(m, 6)
    FOR(n, 11) {
      int i = n % 2 ? n / 2 : m, j = n % 2 ? m : n / 2, k = (i + j) % 6, opposite = (j + 3) % 6;
      /* All that multiplies a[i] in column k. A square takes each pair of limbs once. */
      double c = fv_wrap(i + j, k) * (kind == FV_SQUARE ? (j > i) + (j >= i) : 1);
      double d =
          fv_wrap(i + opposite, k) * (kind == FV_SQUARE ? (opposite > i) + (opposite >= i) : 1);
      if (n > 2 * m || c + d == 0) continue;
      dvec factor =
          c == 1 ? b.v[j] : dvec_mul(b.v[c != 0 ? j : opposite], dvec_all(c != 0 ? c : d));
      if (c != 0 && d != 0) factor = dvec_fma(b.v[opposite], dvec_all(d), factor);
      fv_column_add(&column[k], a.v[i], factor);
    }
  dvec high[6];
  FOR(k, 6) high[k] = dvec_sub(column[k].high, fv_column_start(k));
  /* The last term is ready last, so it is added last. */
  FV_EACH(dvec_add(fv_receive(i, column[i].low, high), column[i].latest));
}

INLINE fv fv_mul(fv a, fv b) { return fv_columns(a, b, FV_PLAIN); }
INLINE fv fv_square(fv a) { return fv_columns(a, a, FV_SQUARE); }
INLINE fv fv_mul_uncarried(fv a, fv b) { return fv_mul(a, b); }

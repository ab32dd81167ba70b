/* Doubling and addition on curve/jacobian.h or curve/edwards.h, each as one dependent chain. */
#pragma once

/* p = 2G and e = G, for the base point G. */
INLINE void kernel_start(point *p, entry *e) {
  fe x, y;
  fe_set_long(&x, (long_constant)BASE_X);
  fe_set_long(&y, (long_constant)BASE_Y);
  point_from_affine(p, &x, &y);
#ifdef CURVE_D
  entry_from_point(e, p);
#else
  *e = (entry){x, y};
#endif
  point_double_times(p, 1);
}

#define POINT_KERNEL(name, statement)                                                              \
  KERNEL(name) {                                                                                   \
    point p;                                                                                       \
    entry e;                                                                                       \
    fe xy[2];                                                                                      \
    (void)in;                                                                                      \
    kernel_start(&p, &e);                                                                          \
    for (long n = 0; n < count; n++) statement;                                                    \
    point_to_affine(&xy[0], &xy[1], &p);                                                           \
    FOR(i, 2) {                                                                                    \
      number n;                                                                                    \
      fe_to_number(&n, &xy[i]);                                                                    \
      number_store(out + i * P_BYTES, &n);                                                         \
    }                                                                                              \
  }

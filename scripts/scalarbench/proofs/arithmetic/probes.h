/* Follows a directory's smult.c, so that the proof can ask each field where its limbs lie. For a
 * type, `load` makes one of numbers and `store` gives the number in a lane. HAS_name is defined if
 * the directory has a function of that name. */
#define LAYOUT(name, type, lanes, load, store)                                                     \
  const int layout_##name[] = {sizeof(type), sizeof((type *)0)->v[0], lanes};                      \
  void layout_load_##name(type *x, const number *n) { load; }                                      \
  void layout_store_##name(number *n, type *x, int lane) { store; }

#ifdef LAYOUT_scalar
LAYOUT(fe, fe, 1, fe_from_number(x, n), fe_to_number(n, x))
#endif
#ifdef LAYOUT_fe4
LAYOUT(fe4, fe4_packed, 4, *x = fe4_from_numbers(n), fe4_to_number(n, *x, lane))
#endif
#ifdef LAYOUT_fv
LAYOUT(fv, fv, VEC_LANES, *x = fv_from_numbers(n), fv_to_number(n, *x, lane))
#endif
#ifdef LAYOUT_quad
LAYOUT(quad, quad, 4, quad_from_numbers(x, n), quad_to_number(n, x, lane))
#endif
#ifdef LAYOUT_tuple
LAYOUT(tuple, tuple, 2, *x = tuple_pack(&n[0], &n[1]), tuple_to_number(n, x, lane))
const int layout_window[] = {sizeof(window)};
/* What a product leaves. */
LAYOUT(columns, tuple, 2, *x = columns2(&n[0], &n[1]), tuple other = *x;
       carry4(x, AS_THEY_ARE, &other, AS_THEY_ARE); tuple_to_number(n, x, lane))
#endif

#ifdef HAS_fv_raise
LAYOUT(raised, fv, 4, *x = fv_raise(fv_from_numbers(n)), fv_to_number(n, fv_raise(*x), lane))
#endif
#ifdef HAS_r52_from_numbers
LAYOUT(r52, r52, VEC_LANES, *x = r52_from_numbers(n), fv_to_number(n, r52_to_fv(*x), lane))
#endif

#ifdef HAS_quad52_mul
LAYOUT(quad52, quad52, 4, quad q; quad_from_numbers(&q, n); quad52_from_quad(x, &q), quad q;
       quad52_to_quad(&q, x); quad_to_number(n, &q, lane))
#endif

#ifdef HAS_fb_mul
LAYOUT(fb, fb, BATCH_LANES, fb_from_numbers(x, n), number all[BATCH_LANES]; fb_to_numbers(all, x);
       *n = all[lane])
#endif

#ifdef VEC_LANES
const int layout_lanes[] = {VEC_LANES};
#endif

#ifdef HAS_split_mul
void inlined_mul(quad *r, const quad *a, const quad *b) { quad_mul_lifted(r, a, b); }
void inlined_square(quad *r, const quad *a) { quad_square_lifted(r, a); }
#endif

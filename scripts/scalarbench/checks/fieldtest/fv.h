/* An `fv` field (common/field/parts/fv.h), for driver.h. The program rounds to nearest throughout.
 */
enum { LANES = VEC_LANES };
typedef fv value;

NOINLINE value carry(value a) { return fv_carry(a); }
static value load(const number *n) { return carry(fv_from_numbers(n)); }
static void store(number *n, value x) {
  for (int lane = 0; lane < LANES; lane++) fv_to_number(&n[lane], x, lane);
}

NOINLINE value add(value a, value b) { return fv_add(a, b); }
NOINLINE value sub(value a, value b) { return fv_sub(a, b); }
NOINLINE value mul(value a, value b) { return fv_mul(a, b); }
NOINLINE value exchange(value a, int distance) { return fv_exchange(a, distance); }
NOINLINE value either(int second, value a, value b) {
  return fv_choose(vec_all(-(u64)second), b, a);
}

NOINLINE value square(value a) { return fv_square(a); }
NOINLINE value difference(value a, value b) { return fv_difference(a, b); }
NOINLINE value add_multiple(value a, u32 c, value b) { return fv_add_multiple(a, c, b); }
NOINLINE value mul_uncarried(value a, value b) { return fv_mul_uncarried(a, b); }

#ifdef USES_fv_doubles
NOINLINE value scale_add(value a, int c, value b) { return fv_scale_add(dvec_all(c), a, b); }
#elif defined(USES_fv_ifma)
NOINLINE value scale_add(value a, u64 c, value b) {
  return fv_carry_multiples(b, 1, &a, (vec[]){vec_all(c)});
}
#endif

/* Out to 64-bit words, and back as a table's entry comes. */
NOINLINE value through_words(value a) {
  number n[LANES];
  vec words[FV_WORDS];
  store(n, a);
  FOR(i, FV_WORDS)
    words[i] =
        vec_or(fv_number_bits(n, 64 * i, 32), vec_shl(fv_number_bits(n, 64 * i + 32, 32), 32));
  return fv_from_words(words);
}

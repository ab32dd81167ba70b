/* Guards for the order of includes, which is: switches such as VEC_LANES, a header from params/, a
 * field, formulas, methods, and last the entry points (curve/xonly.h or curve/whole.h).
 *
 * A header opens with its guards, each naming what must come first:
 *
 *   #ifndef CURVE_A                 a constant or a switch is missing
 *   #ifndef PRIME_P25519            the field's own prime, not just one of its length, is missing
 *   #ifndef HAVE_FIELD              no field has come yet
 *   #ifdef HAVE_ENTRY_POINTS        a method comes too late to be used
 *   NEEDS(ladder, "include ...");   a function or a constant is missing
 *
 * The first four stop with #error. The last exists because the preprocessor cannot see functions,
 * and a directory may write its own field or ladder, with no macro to announce it.
 *
 * This file is read anew at each include. */

/* Every field includes number.h. */
#ifdef DIGIT_MASK
#define HAVE_FIELD
#endif

/* If `name` is undeclared, the compiler stops and quotes the line. Keep the advice on that line. */
#define NEEDS(name, advice) _Static_assert(sizeof((void)(name), 1), advice)

/* For a step that multiplies by (A + 2) / 4 or (A - 2) / 4 as a constant of that many bits. */
#define NEEDS_SMALL_A(bits)                                                                        \
  _Static_assert(CURVE_A > 2 && CURVE_A % 4 == 2 && (CURVE_A + 2) / 4 < 1 << (bits),               \
                 "this step needs a positive integer (A + 2) / 4 below 2^" #bits)

/* Sums of products of doubles, split exactly by FMA into a high and a low part. They need rounding
 * to nearest. */
#pragma once
#include "../../vec/double.h"

/* `high` has a start that keeps it large, and so a multiple of the radix. `low` collects what its
 * roundings lose. */
typedef struct {
  dvec high, low;
} split;

INLINE split split_first(double start, dvec x, dvec y) {
  dvec high = dvec_fma(x, y, dvec_all(start));
  return (split){high, dvec_fma(x, y, dvec_sub(dvec_all(start), high))};
}

/* Adds x y to *high, and returns what the rounding lost. */
INLINE dvec split_lost(dvec *high, dvec x, dvec y) {
  dvec before = *high;
  *high = dvec_fma(x, y, before);
  return dvec_fma(x, y, dvec_sub(before, *high));
}

INLINE void split_add(split *sum, dvec x, dvec y) {
  sum->low = dvec_add(sum->low, split_lost(&sum->high, x, y));
}

/* Adds x to the high part, and returns what the rounding lost. */
INLINE dvec split_absorb(dvec *high, dvec x) {
  dvec before = *high;
  *high = dvec_add(before, x);
  return dvec_add(dvec_sub(before, *high), x);
}

/* Minus the multiple of the radix that is nearest to x, which is below 2^50 times the radix. */
INLINE dvec split_excess(dvec x, double radix) {
  dvec shifter = dvec_all(0x3p51 * radix);
  return dvec_sub(shifter, dvec_add(x, shifter));
}

/* Between a scalar field, which the entry points use, and the quads of interface/quad.h. */
#pragma once
#include "../../order.h"
NEEDS(fe_mul, "include a scalar field first");
NEEDS(quad_carry, "include a quad field first");

#include "element.h"

NOINLINE void quad_from_elements(quad *r, const fe *a, const fe *b, const fe *c, const fe *d) {
  const fe *lanes[4] = {a, b, c, d};
  number n[4];
  for (int lane = 0; lane < 4; lane++) fe_to_number(&n[lane], lanes[lane]);
  quad_from_numbers(r, n);
}

NOINLINE void quad_to_element(fe *r, const quad *a, int lane) {
  number n;
  quad_to_number(&n, a, lane);
  fe_from_number(r, &n);
}

/* What all batches share, on a field of interface/fb.h: the loop of an entry point, and the
 * division. docs/design/batches.md explains the design.
 *
 * A group is BATCH_LANES inputs, one in each lane; where there are fewer, the spare lanes repeat
 * the first. A chunk is the groups that share one division, and its size bounds the stack. All of a
 * chunk's inputs are read before a result is written. */
#pragma once
#ifndef HAVE_ENTRY_POINTS
#error "include a batch after the entry points, xonly.h or whole.h"
#endif
#ifndef FB_RUN
#error "include a batch's field, such as field/fb_quad.h, first"
#endif

enum { BATCH_CHUNK = P_BITS < 512 ? 32 : 16, BATCH_GROUPS = BATCH_CHUNK / BATCH_LANES };

/* The body of an entry point with the parameter `count`, for inputs of which the last arguments
 * point at number `first`. `chunk` takes those and how many, and `single` takes one. Both give 0,
 * or -1 for a refusal. A last group of fewer than `least` inputs is faster as single calls. */
#define BATCH_LOOP(least, chunk, single, ...)                                                      \
  size_t grouped = count - (count % BATCH_LANES < (least) ? count % BATCH_LANES : 0);              \
  int accepted = -1;                                                                               \
  for (size_t first = 0; first < grouped; first += BATCH_CHUNK) {                                  \
    int taken = grouped - first < BATCH_CHUNK ? (int)(grouped - first) : BATCH_CHUNK;              \
    FB_RUN(accepted &= ~chunk(__VA_ARGS__, taken));                                                \
  }                                                                                                \
  for (size_t first = grouped; first < count; first++) accepted &= ~single(__VA_ARGS__);           \
  clear_upper_halves();                                                                            \
  return ~accepted

INLINE int batch_groups(int count) { return (count + BATCH_LANES - 1) / BATCH_LANES; }

/* Which of `count` inputs a lane of a group takes. */
INLINE int batch_input(int group, int lane, int count) {
  return group * BATCH_LANES + (group * BATCH_LANES + lane < count ? lane : 0);
}

/* The same number in every lane, carried. */
NOINLINE void batch_spread(fb *r, const number *n) {
  number lanes[BATCH_LANES];
  FOR(lane, BATCH_LANES) lanes[lane] = *n;
  fb_from_numbers(r, lanes);
}

/* Operands, from operands. */
NOINLINE void batch_multiply(fb *r, const fb *a, const fb *b) {
  fb_mul(r, a, b);
  fb_prepare(r);
}

/* All ones in the lanes where an operand is 0. */
NOINLINE void batch_zeros(wide *mask, const fb *a) {
  number n[BATCH_LANES];
  u64 masks[BATCH_LANES];
  fb_to_numbers(n, a);
  FOR(lane, BATCH_LANES) masks[lane] = number_is_zero(&n[lane]);
  *mask = wide_load(masks);
}

/* Inverts every lane of an operand, none of which is zero, with one division. */
NOINLINE void batch_invert_lanes(fb *a) {
  fb others, partner; /* in the end, `others` is the product of all lanes but its own */
  fb_exchange(&others, a, 1);
  batch_multiply(a, a, &others);
  for (int distance = 2; distance < BATCH_LANES; distance *= 2) {
    fb_exchange(&partner, a, distance);
    batch_multiply(&others, &others, &partner);
    batch_multiply(a, a, &partner);
  }
  number total[BATCH_LANES];
  fb_to_numbers(total, a);
  number_divide(total, &(number){{1}}, total);
  batch_spread(a, total);
  batch_multiply(a, a, &others);
}

/* The same for an operand of each group, by Montgomery's trick. */
NOINLINE void batch_invert(fb z[BATCH_GROUPS], int groups) {
  fb before[BATCH_GROUPS - 1]; /* before[g - 1] is the product of the groups before g */
  for (int g = 1; g < groups; g++) {
    before[g - 1] = z[0];
    batch_multiply(&z[0], &z[0], &z[g]);
  }
  batch_invert_lanes(&z[0]);
  for (int g = groups - 1; g > 0; g--) { /* z[0] inverts the product of the groups up to g */
    batch_multiply(&before[g - 1], &before[g - 1], &z[0]);
    batch_multiply(&z[0], &z[0], &z[g]);
    z[g] = before[g - 1];
  }
}

/* Writes a group's operand to the results that it has, of which each takes `stride` bytes. */
NOINLINE void batch_store(u8 *q, int stride, const fb *a, int group, int count) {
  number n[BATCH_LANES];
  fb_to_numbers(n, a);
  for (int i = group * BATCH_LANES; i < count && i < (group + 1) * BATCH_LANES; i++)
    number_store(q + i * stride, &n[i % BATCH_LANES]);
}

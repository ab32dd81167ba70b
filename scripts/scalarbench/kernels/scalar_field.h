/* Products in a scalar field. Latency is one dependent chain; throughput is four chains at once. */
#pragma once

INLINE void kernel_load(fe *r, const u8 *in, int index) {
  number n;
  number_load_reduced(&n, in + index * P_BYTES);
  fe_from_number(r, &n);
}

INLINE void kernel_store(u8 *out, int index, const fe *a) {
  number n;
  fe_to_number(&n, a);
  number_store(out + index * P_BYTES, &n);
}

/* Each of `chains` elements x, from the block's start, becomes `statement`'s x. y follows them.
 * With `while (count--)` around it, gcc would apply FOR's unrolling to the outer loop too. */
#define CHAIN_KERNEL(name, chains, statement)                                                      \
  KERNEL(name) {                                                                                   \
    fe all[chains], factor, *y = &factor;                                                          \
    for (int i = 0; i < chains; i++) kernel_load(&all[i], in, i);                                  \
    kernel_load(y, in, chains);                                                                    \
    for (long n = 0; n < count; n++)                                                               \
      FOR(i, chains) {                                                                             \
        fe *x = &all[i];                                                                           \
        KERNEL_KEEP(factor);                                                                       \
        statement;                                                                                 \
      }                                                                                            \
    for (int i = 0; i < chains; i++) kernel_store(out, i, &all[i]);                                \
  }

CHAIN_KERNEL(mul_latency, 1, fe_mul(x, x, y))
CHAIN_KERNEL(mul_throughput, 4, fe_mul(x, x, y))
CHAIN_KERNEL(square_latency, 1, fe_square(x, x))
CHAIN_KERNEL(square_throughput, 4, fe_square(x, x))

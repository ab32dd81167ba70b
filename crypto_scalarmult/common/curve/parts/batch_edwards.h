/* The addition of base_batch.h. A directory that defines SCHEDULED_KEYS has it as keys.S, unless
 * UNSCHEDULED is defined too. */
#pragma once
#include "comb_round.h"

typedef comb_sum batch_sum;
typedef struct {
  comb_point term;
  vec negative; /* all ones in the lanes where the term's T has the wrong sign */
} batch_entry;

#if defined(SCHEDULED_KEYS) && !defined(UNSCHEDULED)
#define batch_sum_add CRYPTO_NAMESPACE(batch_sum_add)
void batch_sum_add(batch_sum *r, const batch_sum *s, const batch_entry *e);
#else
NOINLINE void batch_sum_add(batch_sum *r, const batch_sum *s, const batch_entry *e) {
  fv z;
  comb_point p = comb_complete(s, &z);
  *r = comb_add(&p, &e->term, z, e->negative);
}
#endif

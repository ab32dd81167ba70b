#define VEC_LANES 8
#define SCHEDULED_BATCH
#include "common/params/curve25519.h"
#include "common/field/fv_ifma_p25519.h"
#include "common/curve/two_products_montgomery.h"
#include "common/curve/ladder_scheduled.h"
#include "common/curve/comb25519.h"
#include "common/curve/batch_radix52.h"
#include "common/curve/xonly.h"
#include "common/curve/batch.h"
#include "common/tables/curve25519_batch.inc"
#include "common/curve/base_batch.h"

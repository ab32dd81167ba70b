#define VEC_LANES 8
#define SCHEDULED_BATCH
#define SCHEDULED_COMB_STEP
#define SCHEDULED_KEYS
#include "common/params/curve448.h"
#include "common/field/fv_ifma_p448.h"
#include "common/curve/two_products_montgomery.h"
#include "common/curve/ladder_scheduled.h"
#include "common/tables/curve448_comb.inc"
#include "common/curve/comb.h"
#include "common/curve/batch_step.h"
#include "common/curve/xonly.h"
#include "common/curve/batch.h"
#include "common/tables/curve448_batch.inc"
#include "common/curve/base_batch.h"

#define VEC_LANES 8
#include "common/params/p261k.h"
#include "common/field/fv_ifma_p261.h"
#include "common/curve/two_products_kummer.h"
#include "common/curve/ladder_scheduled.h"
#include "common/curve/xonly.h"

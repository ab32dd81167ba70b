#define SCHEDULED_LADDER
#include "common/params/nistp256.h"
#include "common/field/p256.h"
#include "common/field/p256_quad_ifma.h"
#include "common/curve/coz_radix52.h"
#include "common/tables/nistp256_comb.inc"
#include "common/curve/xyzz_comb.h"
#include "common/curve/whole.h"

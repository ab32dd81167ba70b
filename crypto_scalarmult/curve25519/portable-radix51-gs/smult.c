#include "common/params/curve25519.h"
#include "common/field/p25519_radix51_gs.h"
#include "common/curve/rfc7748.h"
#include "common/curve/xonly.h"

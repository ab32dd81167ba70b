#define WNAF_POINTS 7
#include "common/params/jac256189.h"
#include "common/field/p256189_amd64.h"
#include "common/curve/longa_jacobian_cached.h"
#include "common/curve/wnaf.h"
#include "common/curve/whole.h"

#include "common/params/p2519.h"
#include "common/field/reference.h"
#include "common/curve/rfc7748.h"
#include "common/curve/xonly.h"

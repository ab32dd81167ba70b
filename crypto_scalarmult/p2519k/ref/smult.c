#include "common/params/p2519k.h"
#include "common/field/reference.h"
#include "common/curve/kummer_scalar.h"
#include "common/curve/xonly.h"

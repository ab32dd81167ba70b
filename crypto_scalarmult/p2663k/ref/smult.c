#include "common/params/p2663k.h"
#include "common/field/reference.h"
#include "common/curve/kummer_scalar.h"
#include "common/curve/xonly.h"

#include "common/params/p261k.h"
#include "common/field/reference.h"
#include "common/curve/kummer_scalar.h"
#include "common/curve/xonly.h"

#include "common/params/p261.h"
#include "common/field/reference.h"
#include "common/curve/rfc7748.h"
#include "common/curve/xonly.h"

#include "common/params/p2519.h"
#include "common/field/fe4_schoolbook.h"
#include "common/curve/nath_sarkar4.h"
#include "common/curve/xonly.h"

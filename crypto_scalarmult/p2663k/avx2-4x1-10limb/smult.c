#include "common/params/p2663k.h"
#include "common/field/fe4_schoolbook.h"
#include "common/curve/kummer4.h"
#include "common/curve/xonly.h"

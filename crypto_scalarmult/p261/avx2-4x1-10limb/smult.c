#include "common/params/p261.h"
#include "common/field/fe4_p261.h"
#include "common/curve/hisil4.h"
#include "common/curve/xonly.h"

#include "common/params/curve25519.h"
#include "common/field/fe4_schoolbook.h"
#include "common/curve/hisil4.h"
#include "common/curve/xonly.h"

#include "common/params/curve25519.h"
#include "common/field/paired_4x2.h"
#include "common/curve/hisil4.h"
#include "common/curve/xonly.h"

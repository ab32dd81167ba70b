#include "common/params/p261k.h"
#include "common/field/fe4_p261.h"
#include "common/curve/kummer4.h"
#include "common/curve/xonly.h"

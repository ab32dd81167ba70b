#define WNAF_POINTS 7
#include "common/params/ted256189.h"
#include "common/field/p256189_amd64.h"
#include "common/curve/longa_edwards.h"
#include "common/curve/wnaf.h"
#include "common/curve/whole.h"

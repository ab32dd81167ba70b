#define WINDOW_WIDTH 5
#include "common/params/e521.h"
#include "common/field/p521_gs.h"
#include "common/field/p521_quad_ifma.h"
#include "common/curve/edwards_comb.h"
#include "common/curve/whole.h"

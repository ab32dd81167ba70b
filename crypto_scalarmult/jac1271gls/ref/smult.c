#define WINDOW_WIDTH 4
#include "common/params/jac1271gls.h"
#include "common/field/fp2_reference.h"
#include "common/curve/jacobian.h"
#include "common/curve/window.h"
#include "common/curve/whole.h"

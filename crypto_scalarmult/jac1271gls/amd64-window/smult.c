#define WINDOW_WIDTH 4
#include "common/params/jac1271gls_split.h"
#include "common/field/p1271_amd64.h"
#include "common/curve/longa_jacobian.h"
#include "common/curve/gls.h"
#include "common/curve/window.h"
#include "common/curve/whole.h"

#define WINDOW_WIDTH 5
#include "common/params/jac256189.h"
#include "common/field/p256189_amd64.h"
#include "common/curve/longa_jacobian.h"
#include "common/curve/window.h"
#include "common/curve/whole.h"

#define WINDOW_WIDTH 4
#include "common/params/jac256189.h"
#include "common/field/reference.h"
#include "common/curve/jacobian.h"
#include "common/curve/window.h"
#include "common/curve/whole.h"

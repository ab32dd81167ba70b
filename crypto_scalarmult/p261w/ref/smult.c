#define WINDOW_WIDTH 4
#include "common/params/p261w.h"
#include "common/field/reference.h"
#include "common/curve/jacobian.h"
#include "common/curve/window.h"
#include "common/curve/whole.h"

#define WINDOW_WIDTH 4
#include "common/params/e521.h"
#include "common/field/p521_gs.h"
#include "common/curve/edwards.h"
#include "common/curve/window.h"
#include "common/curve/whole.h"

#define WINDOW_WIDTH 4
#include "common/params/ted256189.h"
#include "common/field/reference.h"
#include "common/curve/edwards.h"
#include "common/curve/window.h"
#include "common/curve/whole.h"

#define WINDOW_WIDTH 4
#include "common/params/ted1271gls.h"
#include "common/field/fp2_reference.h"
#include "common/curve/edwards.h"
#include "common/curve/window.h"
#include "common/curve/whole.h"

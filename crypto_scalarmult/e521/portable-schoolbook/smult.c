#define WINDOW_WIDTH 4
#include "common/params/e521.h"
#include "common/field/p521.h"
#include "common/field/signed_schoolbook.h"
#include "common/curve/edwards.h"
#include "common/curve/window.h"
#include "common/curve/whole.h"

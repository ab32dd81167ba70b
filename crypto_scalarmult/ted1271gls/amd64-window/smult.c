#define WINDOW_WIDTH 4
#include "common/params/ted1271gls_split.h"
#include "common/field/p1271_amd64.h"
#include "common/curve/longa_edwards.h"
#include "common/curve/gls.h"
#include "common/curve/window.h"
#include "common/curve/whole.h"

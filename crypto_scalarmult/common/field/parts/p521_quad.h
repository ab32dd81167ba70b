/* The fields modulo 2^521 - 1 need nothing beyond what all quad fields share. */
#pragma once
#include "quad.h"

/* s2n-bignum tells no version. */
#pragma once
#include "api.h"
#include "crypto_scalarmult.h"
#include <stddef.h>
#include <stdint.h>
#include <s2n-bignum.h>

const char *subject_library(void) { return "s2n-bignum, build " LIBRARY_DIGEST; }

/* Stands in for SUPERCOP's header, so that a kernel can call a primitive's entry points. */
#pragma once

int crypto_scalarmult(unsigned char *q, const unsigned char *n, const unsigned char *p);
int crypto_scalarmult_base(unsigned char *q, const unsigned char *n);

/* P-256, P-384 and P-521 of OpenSSL, AWS-LC and BoringSSL: a multiplication and a conversion to
 * affine coordinates, as in their ECDH, on a prepared scalar and point. */
#include "bytes.h"
#include "crypto_scalarmult.h"
#include "libcrypto.h"
#include <openssl/bn.h>
#include <openssl/ec.h>
#include <openssl/obj_mac.h>

enum { CURVE = BYTES == 32 ? NID_X9_62_prime256v1 : BYTES == 48 ? NID_secp384r1 : NID_secp521r1 };

static EC_GROUP *group;
static EC_POINT *point, *result;
static BIGNUM *scalar, *x, *y;
static BN_CTX *scratch;

/* The three libraries share only their big-endian conversions. */
static BIGNUM *get(BIGNUM *number, const unsigned char *from) {
  unsigned char big[BYTES];
  reverse(big, from);
  return BN_bin2bn(big, BYTES, number);
}

static void put(unsigned char *to, const BIGNUM *number) {
  unsigned char big[BYTES];
  BN_bn2binpad(number, big, BYTES);
  reverse(to, big);
}

void subject_prepare(const unsigned char *n, const unsigned char *p) {
  if (!group) {
    group = EC_GROUP_new_by_curve_name(CURVE);
    point = EC_POINT_new(group), result = EC_POINT_new(group);
    scalar = BN_new(), x = BN_new(), y = BN_new(), scratch = BN_CTX_new();
  }
  BN_mask_bits(get(scalar, n), SCALAR_BITS);
  if (p) EC_POINT_set_affine_coordinates(group, point, get(x, p), get(y, p + BYTES), scratch);
}

static int store(unsigned char *q, int computed) {
  if (!computed || !EC_POINT_get_affine_coordinates(group, result, x, y, scratch)) return -1;
  put(q, x), put(q + BYTES, y);
  return 0;
}

int crypto_scalarmult(unsigned char *q, const unsigned char *n, const unsigned char *p) {
  (void)n, (void)p;
  return store(q, EC_POINT_mul(group, result, NULL, point, scalar, scratch));
}

int crypto_scalarmult_base(unsigned char *q, const unsigned char *n) {
  (void)n;
  return store(q, EC_POINT_mul(group, result, scalar, NULL, NULL, scratch));
}

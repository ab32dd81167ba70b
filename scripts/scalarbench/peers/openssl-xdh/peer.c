/* OpenSSL's X25519, the yardstick, and its X448: EVP_PKEY_derive on a prepared context. */
#include "api.h"
#include "crypto_scalarmult.h"
#include "libcrypto.h"
#include <openssl/evp.h>

enum { CURVE = CRYPTO_BYTES == 32 ? EVP_PKEY_X25519 : EVP_PKEY_X448 };

static EVP_PKEY_CTX *context;

void subject_prepare(const unsigned char *n, const unsigned char *p) {
  if (!p) return;
  EVP_PKEY *secret = EVP_PKEY_new_raw_private_key(CURVE, NULL, n, CRYPTO_BYTES);
  EVP_PKEY *public = EVP_PKEY_new_raw_public_key(CURVE, NULL, p, CRYPTO_BYTES);
  EVP_PKEY_CTX_free(context);
  context = EVP_PKEY_CTX_new(secret, NULL);
  EVP_PKEY_derive_init(context);
  EVP_PKEY_derive_set_peer(context, public);
  EVP_PKEY_free(secret);
  EVP_PKEY_free(public);
}

int crypto_scalarmult(unsigned char *q, const unsigned char *n, const unsigned char *p) {
  size_t length = CRYPTO_BYTES;
  (void)n, (void)p;
  return EVP_PKEY_derive(context, q, &length) == 1 ? 0 : -1;
}

/* OpenSSL computes the public key only while it makes a key object, so that cost is included. */
int crypto_scalarmult_base(unsigned char *q, const unsigned char *n) {
  size_t length = CRYPTO_BYTES;
  EVP_PKEY *key = EVP_PKEY_new_raw_private_key(CURVE, NULL, n, CRYPTO_BYTES);
  int made = EVP_PKEY_get_raw_public_key(key, q, &length);
  EVP_PKEY_free(key);
  return made == 1 ? 0 : -1;
}

/* OpenSSL's X25519, the yardstick: EVP_PKEY_derive on a prepared context. */
#include "crypto_scalarmult.h"
#include <openssl/crypto.h>
#include <openssl/evp.h>

static EVP_PKEY_CTX *context;

const char *subject_library(void) {
  static char name[64];
  snprintf(name, sizeof name, "OpenSSL %s", OpenSSL_version(OPENSSL_VERSION_STRING));
  return name;
}

void subject_prepare(const unsigned char *n, const unsigned char *p) {
  if (!p) return;
  EVP_PKEY *secret = EVP_PKEY_new_raw_private_key(EVP_PKEY_X25519, NULL, n, 32);
  EVP_PKEY *public = EVP_PKEY_new_raw_public_key(EVP_PKEY_X25519, NULL, p, 32);
  EVP_PKEY_CTX_free(context);
  context = EVP_PKEY_CTX_new(secret, NULL);
  EVP_PKEY_derive_init(context);
  EVP_PKEY_derive_set_peer(context, public);
  EVP_PKEY_free(secret);
  EVP_PKEY_free(public);
}

int crypto_scalarmult(unsigned char *q, const unsigned char *n, const unsigned char *p) {
  size_t length = 32;
  (void)n, (void)p;
  return EVP_PKEY_derive(context, q, &length) == 1 ? 0 : -1;
}

/* OpenSSL computes the public key only while it makes a key object, so that cost is included. */
int crypto_scalarmult_base(unsigned char *q, const unsigned char *n) {
  size_t length = 32;
  EVP_PKEY *key = EVP_PKEY_new_raw_private_key(EVP_PKEY_X25519, NULL, n, 32);
  int made = EVP_PKEY_get_raw_public_key(key, q, &length);
  EVP_PKEY_free(key);
  return made == 1 ? 0 : -1;
}

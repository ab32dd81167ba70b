/* What the openssl command cannot ask of the provider: threads that share keys, copies, keys from
 * TLS's encoding, short buffers, and wiping. It prints the first check that fails. */
#include <malloc.h>
#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/provider.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(claim) ((claim) ? (void)0 : (puts(#claim), exit(1)))
enum { THREADS = 4, ROUNDS = 100 };

static const unsigned char secret[32] = "\xffnot clamped, and easily found.\xff";
static EVP_PKEY *ours, *theirs;

static void *allocate(size_t bytes, const char *file, int line) {
  return (void)file, (void)line, malloc(bytes);
}
static void *reallocate(void *block, size_t bytes, const char *file, int line) {
  return (void)file, (void)line, realloc(block, bytes);
}
static void release(void *block, const char *file, int line) {
  (void)file, (void)line;
  CHECK(!block || !memmem(block, malloc_usable_size(block), secret, sizeof secret));
  free(block);
}

static int is_from(const EVP_PKEY *key, const char *provider) {
  return key && !strcmp(OSSL_PROVIDER_get0_name(EVP_PKEY_get0_provider(key)), provider);
}

static int derive(unsigned char *shared, size_t room, EVP_PKEY *key, EVP_PKEY *peer,
                  const char *query) {
  EVP_PKEY_CTX *first = EVP_PKEY_CTX_new_from_pkey(NULL, key, query), *copy = NULL;
  if (EVP_PKEY_derive_init(first) > 0 && EVP_PKEY_derive_set_peer(first, peer) > 0)
    copy = EVP_PKEY_CTX_dup(first);
  EVP_PKEY_CTX_free(first);
  int done = copy && EVP_PKEY_derive(copy, shared, &room) > 0 && room == 32;
  EVP_PKEY_CTX_free(copy);
  return done;
}

static void *work(void *unused) {
  for (int i = 0; i < ROUNDS; i++) {
    unsigned char a[32], b[32];
    EVP_PKEY *fresh = EVP_PKEY_Q_keygen(NULL, NULL, "X25519");
    CHECK(is_from(fresh, "scalarmult"));
    CHECK(derive(a, 32, ours, fresh, NULL) && derive(b, 32, fresh, theirs, "provider=default"));
    CHECK(!memcmp(a, b, 32));
    EVP_PKEY_free(fresh);
  }
  return unused;
}

int main(void) {
  unsigned char bytes[32], base[33] = {9};
  size_t length = sizeof bytes;
  CHECK(CRYPTO_set_mem_functions(allocate, reallocate, release));
  ours = EVP_PKEY_new_raw_private_key_ex(NULL, "X25519", NULL, secret, 32);
  CHECK(is_from(ours, "scalarmult"));
  CHECK(EVP_PKEY_get_raw_private_key(ours, bytes, &length) && !memcmp(bytes, secret, 32));
  CHECK(EVP_PKEY_get_raw_public_key(ours, bytes, &length));
  theirs = EVP_PKEY_new_raw_public_key_ex(NULL, "X25519", "provider=default", bytes, 32);
  CHECK(is_from(theirs, "default") && EVP_PKEY_eq(ours, theirs) == 1);
  CHECK(EVP_PKEY_get_id(ours) == EVP_PKEY_X25519);
  CHECK(EVP_PKEY_get_bits(ours) == EVP_PKEY_get_bits(theirs));
  CHECK(EVP_PKEY_get_size(ours) == EVP_PKEY_get_size(theirs));
  CHECK(EVP_PKEY_get_security_bits(ours) == EVP_PKEY_get_security_bits(theirs));

  pthread_t threads[THREADS];
  for (int i = 0; i < THREADS; i++) CHECK(!pthread_create(&threads[i], NULL, work, NULL));
  for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);

  EVP_PKEY *copy = EVP_PKEY_dup(ours), *other = EVP_PKEY_Q_keygen(NULL, NULL, "X448");
  CHECK(EVP_PKEY_eq(copy, ours) == 1 && derive(bytes, 32, copy, theirs, NULL));
  CHECK(!derive(bytes, 31, ours, theirs, NULL) && !derive(bytes, 32, ours, other, NULL));
  CHECK(!EVP_PKEY_new_raw_public_key_ex(NULL, "X25519", NULL, base, 33));
  CHECK(!EVP_PKEY_set1_encoded_public_key(copy, base, 31));
  CHECK(EVP_PKEY_set1_encoded_public_key(copy, base, 32) && EVP_PKEY_eq(copy, ours) == 0);
  CHECK(!derive(bytes, 32, copy, ours, NULL)); /* its secret is gone */
  EVP_PKEY_free(copy), EVP_PKEY_free(other), EVP_PKEY_free(ours), EVP_PKEY_free(theirs);
}

/* What the provider's files share. OpenSSL's manual pages provider-keymgmt(7), provider-keyexch(7)
 * and provider-base(7) give each function's contract. Here 1 is success and 0 is failure. */
#pragma once
#include <openssl/core_dispatch.h>
#include <openssl/core_names.h>
#include <openssl/err.h>
#include <openssl/params.h>
#include <openssl/proverr.h>
#include <scalarmult.h>
#include <string.h>
#include <strings.h>

typedef struct {
  const char *name, *group_name;
  size_t bytes;
  /* As the default provider reports them. */
  unsigned bits, security_bits, group_id;
  int (*multiply)(uint8_t *q, const uint8_t *n, const uint8_t *p);
  int (*base)(uint8_t *q, const uint8_t *n);
  int (*keypair)(uint8_t *public_key, uint8_t *secret_key);
} curve;

enum { LONGEST = 56 };
enum { PUBLIC = OSSL_KEYMGMT_SELECT_PUBLIC_KEY, SECRET = OSSL_KEYMGMT_SELECT_PRIVATE_KEY };

/* It holds no pointer to another key, and reading it changes nothing, so threads may share it. */
typedef struct {
  const curve *curve;
  int parts; /* PUBLIC, SECRET, both or neither */
  uint8_t public_key[LONGEST], secret_key[LONGEST];
} key;

/* A key lies on OpenSSL's secure heap, where the program has one, and is wiped when it is freed. */
key *key_new(const curve *c);
key *key_copy(const key *from, int parts);
void key_free(key *k);

/* FOR_CURVES(X) is X(x25519) X(x448), or the one of them that the build has. */
#define DECLARE_CURVE(name)                                                                        \
  extern const curve name##_curve;                                                                 \
  extern const OSSL_DISPATCH name##_key_functions[];
FOR_CURVES(DECLARE_CURVE)
extern const OSSL_DISPATCH exchange_functions[];

#define FUNCTION(number, function) {OSSL_FUNC_##number, (void (*)(void))function}
/* Leaves the error on OpenSSL's queue, and is 0. */
#define FAIL(reason) (ERR_raise(ERR_LIB_PROV, reason), 0)

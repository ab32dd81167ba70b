/* Key management. OpenSSL moves keys between this provider and its own, which reads and writes key
 * files, by export and import. */
#include "provider.h"
#include <openssl/crypto.h>
#include <openssl/evp.h>

/* These names are from OpenSSL 3.2 and 3.6, which may load a module that was built for 3.0. */
#define SEED "dhkem-ikm"
#define SECURITY_CATEGORY "security-category"

key *key_new(const curve *c) {
  key *k = OPENSSL_secure_zalloc(sizeof *k);
  if (k) k->curve = c;
  return k;
}

key *key_copy(const key *from, int parts) {
  key *k = key_new(from->curve);
  if (!k) return NULL;
  k->parts = from->parts & parts;
  if (k->parts & PUBLIC) memcpy(k->public_key, from->public_key, LONGEST);
  if (k->parts & SECRET) memcpy(k->secret_key, from->secret_key, LONGEST);
  return k;
}

void key_free(key *k) { OPENSSL_secure_clear_free(k, sizeof *k); }

static int has(const key *k, int selection) {
  return k && !(selection & (PUBLIC | SECRET) & ~k->parts);
}

static int match(const key *a, const key *b, int selection) {
  int parts = selection & a->parts & b->parts;
  if (a->curve != b->curve) return 0;
  if (parts & PUBLIC) return !CRYPTO_memcmp(a->public_key, b->public_key, a->curve->bytes);
  if (parts & SECRET) return !CRYPTO_memcmp(a->secret_key, b->secret_key, a->curve->bytes);
  return !(selection & (PUBLIC | SECRET));
}

/* Any bytes are a public key and any are a secret one, but a pair must belong together. */
static int validate(const key *k, int selection, int thoroughness) {
  uint8_t public_key[LONGEST];
  (void)thoroughness;
  if (!has(k, selection)) return 0;
  if (!(selection & PUBLIC) || !(selection & SECRET)) return 1;
  return !k->curve->base(public_key, k->secret_key) &&
         !CRYPTO_memcmp(public_key, k->public_key, k->curve->bytes);
}

static int read_part(const key *k, uint8_t *part, const OSSL_PARAM *p) {
  if (p->data_size != k->curve->bytes) return FAIL(PROV_R_INVALID_KEY_LENGTH);
  return OSSL_PARAM_get_octet_string(p, &(void *){part}, LONGEST, NULL);
}

/* A secret key is kept as it comes, unclamped. */
static int import(key *k, int selection, const OSSL_PARAM params[]) {
  const OSSL_PARAM *public = OSSL_PARAM_locate_const(params, OSSL_PKEY_PARAM_PUB_KEY);
  const OSSL_PARAM *secret = OSSL_PARAM_locate_const(params, OSSL_PKEY_PARAM_PRIV_KEY);
  if (!(selection & SECRET)) secret = NULL;
  if (!k || !(selection & (PUBLIC | SECRET)) || !(public || secret)) return 0;
  if (secret && !read_part(k, k->secret_key, secret)) return 0;
  if (public && !read_part(k, k->public_key, public)) return 0;
  if (!public && k->curve->base(k->public_key, k->secret_key)) return FAIL(PROV_R_INVALID_KEY);
  k->parts |= secret ? PUBLIC | SECRET : PUBLIC;
  return 1;
}

/* Like the default provider, this gives the public key along with the secret one. */
static int export(key *k, int selection, OSSL_CALLBACK *receive, void *argument) {
  OSSL_PARAM params[3] = {OSSL_PARAM_END, OSSL_PARAM_END, OSSL_PARAM_END}, *p = params;
  if (!k || !(selection & (PUBLIC | SECRET))) return 0;
  size_t bytes = k->curve->bytes;
  if (k->parts & PUBLIC)
    *p++ = OSSL_PARAM_construct_octet_string(OSSL_PKEY_PARAM_PUB_KEY, k->public_key, bytes);
  if (k->parts & selection & SECRET)
    *p++ = OSSL_PARAM_construct_octet_string(OSSL_PKEY_PARAM_PRIV_KEY, k->secret_key, bytes);
  return receive(params, argument);
}

#define OCTETS(name) OSSL_PARAM_octet_string(name, NULL, 0)
#define INTEGER(name) OSSL_PARAM_int(name, NULL)

static const OSSL_PARAM *moved_params(int selection) {
  static const OSSL_PARAM params[] = {OCTETS(OSSL_PKEY_PARAM_PUB_KEY),
                                      OCTETS(OSSL_PKEY_PARAM_PRIV_KEY), OSSL_PARAM_END};
  return selection & (PUBLIC | SECRET) ? params : NULL;
}

/* Each answers only if it is asked. */
static int give_integer(OSSL_PARAM params[], const char *name, unsigned value) {
  OSSL_PARAM *p = OSSL_PARAM_locate(params, name);
  return !p || OSSL_PARAM_set_uint(p, value);
}

static int give_part(OSSL_PARAM params[], const char *name, const key *k, int part) {
  OSSL_PARAM *p = OSSL_PARAM_locate(params, name);
  const uint8_t *bytes = part == SECRET ? k->secret_key : k->public_key;
  return !p || !(k->parts & part) || OSSL_PARAM_set_octet_string(p, bytes, k->curve->bytes);
}

static int get_params(key *k, OSSL_PARAM params[]) {
  return give_integer(params, OSSL_PKEY_PARAM_BITS, k->curve->bits) &&
         give_integer(params, OSSL_PKEY_PARAM_SECURITY_BITS, k->curve->security_bits) &&
         give_integer(params, OSSL_PKEY_PARAM_MAX_SIZE, k->curve->bytes) &&
         give_integer(params, SECURITY_CATEGORY, 0) &&
         give_part(params, OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY, k, PUBLIC) &&
         give_part(params, OSSL_PKEY_PARAM_PUB_KEY, k, PUBLIC) &&
         give_part(params, OSSL_PKEY_PARAM_PRIV_KEY, k, SECRET);
}

static const OSSL_PARAM *gettable_params(void *provider) {
  static const OSSL_PARAM params[] = {INTEGER(OSSL_PKEY_PARAM_BITS),
                                      INTEGER(OSSL_PKEY_PARAM_SECURITY_BITS),
                                      INTEGER(OSSL_PKEY_PARAM_MAX_SIZE),
                                      INTEGER(SECURITY_CATEGORY),
                                      OCTETS(OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY),
                                      OCTETS(OSSL_PKEY_PARAM_PUB_KEY),
                                      OCTETS(OSSL_PKEY_PARAM_PRIV_KEY),
                                      OSSL_PARAM_END};
  (void)provider;
  return params;
}

/* This is how TLS gives a peer's key. It replaces both parts. */
static int set_params(key *k, const OSSL_PARAM params[]) {
  const OSSL_PARAM *p = OSSL_PARAM_locate_const(params, OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY);
  if (!p) return 1;
  if (!read_part(k, k->public_key, p)) return 0;
  OPENSSL_cleanse(k->secret_key, LONGEST);
  k->parts = PUBLIC;
  return 1;
}

static const OSSL_PARAM *settable_params(void *provider) {
  static const OSSL_PARAM params[] = {OCTETS(OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY), OSSL_PARAM_END};
  (void)provider;
  return params;
}

/* Generation. A template adds nothing, as these keys have no parameters. */
typedef struct {
  const curve *curve;
  int selection;
  void *seed;
  size_t seed_bytes;
} generator;

static void generator_free(generator *g) {
  if (g) OPENSSL_clear_free(g->seed, g->seed_bytes);
  OPENSSL_free(g);
}

static int generator_set_params(generator *g, const OSSL_PARAM params[]) {
  const OSSL_PARAM *group = OSSL_PARAM_locate_const(params, OSSL_PKEY_PARAM_GROUP_NAME);
  const OSSL_PARAM *seed = OSSL_PARAM_locate_const(params, SEED);
  const char *name;
  if (group && (!OSSL_PARAM_get_utf8_string_ptr(group, &name) || strcasecmp(name, g->curve->name)))
    return FAIL(ERR_R_PASSED_INVALID_ARGUMENT);
  if (!seed || !seed->data || !seed->data_size) return 1;
  OPENSSL_clear_free(g->seed, g->seed_bytes);
  g->seed = NULL;
  return OSSL_PARAM_get_octet_string(seed, &g->seed, 0, &g->seed_bytes);
}

static const OSSL_PARAM *generator_settable_params(generator *g, void *provider) {
  static const OSSL_PARAM params[] = {OSSL_PARAM_utf8_string(OSSL_PKEY_PARAM_GROUP_NAME, NULL, 0),
                                      OCTETS(SEED), OSSL_PARAM_END};
  (void)g, (void)provider;
  return params;
}

static generator *generator_new(const curve *c, int selection, const OSSL_PARAM params[]) {
  generator *g = OPENSSL_malloc(sizeof *g);
  if (!g) return NULL;
  *g = (generator){c, selection, NULL, 0};
  if (generator_set_params(g, params)) return g;
  generator_free(g);
  return NULL;
}

/* HPKE (RFC 9180) makes a key from a seed. The default provider does that, in a library context of
 * its own, where it is not passed over for this one. */
static int from_seed(key *k, const generator *g) {
  OSSL_PARAM params[] = {OSSL_PARAM_octet_string(SEED, g->seed, g->seed_bytes), OSSL_PARAM_END};
  OSSL_LIB_CTX *library = OSSL_LIB_CTX_new();
  EVP_PKEY_CTX *theirs = library ? EVP_PKEY_CTX_new_from_name(library, k->curve->name, NULL) : NULL;
  EVP_PKEY *made = NULL;
  int done = theirs && EVP_PKEY_keygen_init(theirs) > 0 &&
             OSSL_PARAM_locate_const(EVP_PKEY_CTX_settable_params(theirs), SEED) &&
             EVP_PKEY_CTX_set_params(theirs, params) > 0 && EVP_PKEY_generate(theirs, &made) > 0 &&
             EVP_PKEY_get_raw_private_key(made, k->secret_key, &(size_t){LONGEST}) &&
             !k->curve->base(k->public_key, k->secret_key);
  EVP_PKEY_free(made);
  EVP_PKEY_CTX_free(theirs);
  OSSL_LIB_CTX_free(library);
  return done;
}

static key *generate(generator *g, OSSL_CALLBACK *progress, void *argument) {
  (void)progress, (void)argument;
  key *k = key_new(g->curve);
  if (!k || !(g->selection & (PUBLIC | SECRET))) return k; /* TLS sets a peer's key in this */
  k->parts = PUBLIC | SECRET;
  if (g->seed ? from_seed(k, g) : !k->curve->keypair(k->public_key, k->secret_key)) return k;
  ERR_raise(ERR_LIB_PROV, PROV_R_FAILED_TO_GENERATE_KEY);
  key_free(k);
  return NULL;
}

#define DEFINE_FUNCTIONS(name)                                                                     \
  static key *name##_new(void *provider) { return (void)provider, key_new(&name##_curve); }        \
  static generator *name##_generator(void *provider, int selection, const OSSL_PARAM params[]) {   \
    return (void)provider, generator_new(&name##_curve, selection, params);                        \
  }                                                                                                \
  const OSSL_DISPATCH name##_key_functions[] = {                                                   \
      FUNCTION(KEYMGMT_NEW, name##_new),                                                           \
      FUNCTION(KEYMGMT_DUP, key_copy),                                                             \
      FUNCTION(KEYMGMT_FREE, key_free),                                                            \
      FUNCTION(KEYMGMT_HAS, has),                                                                  \
      FUNCTION(KEYMGMT_MATCH, match),                                                              \
      FUNCTION(KEYMGMT_VALIDATE, validate),                                                        \
      FUNCTION(KEYMGMT_IMPORT, import),                                                            \
      FUNCTION(KEYMGMT_IMPORT_TYPES, moved_params),                                                \
      FUNCTION(KEYMGMT_EXPORT, export),                                                            \
      FUNCTION(KEYMGMT_EXPORT_TYPES, moved_params),                                                \
      FUNCTION(KEYMGMT_GET_PARAMS, get_params),                                                    \
      FUNCTION(KEYMGMT_GETTABLE_PARAMS, gettable_params),                                          \
      FUNCTION(KEYMGMT_SET_PARAMS, set_params),                                                    \
      FUNCTION(KEYMGMT_SETTABLE_PARAMS, settable_params),                                          \
      FUNCTION(KEYMGMT_GEN_INIT, name##_generator),                                                \
      FUNCTION(KEYMGMT_GEN_SET_PARAMS, generator_set_params),                                      \
      FUNCTION(KEYMGMT_GEN_SETTABLE_PARAMS, generator_settable_params),                            \
      FUNCTION(KEYMGMT_GEN, generate),                                                             \
      FUNCTION(KEYMGMT_GEN_CLEANUP, generator_free),                                               \
      {0, NULL}};
FOR_CURVES(DEFINE_FUNCTIONS)

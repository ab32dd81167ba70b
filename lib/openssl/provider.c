/* scalarmult.so: X25519 and X448 for OpenSSL 3. This file tells OpenSSL what the module offers. */
#include "provider.h"
#include <openssl/prov_ssl.h>

#define x25519_NAMES "X25519:1.3.101.110"
#define x448_NAMES "X448:1.3.101.111"
/* The group's number is TLS's (RFC 8446, section 4.2.7). */
#define x25519_FACTS                                                                               \
  .name = "X25519", .bytes = 32, .bits = 253, .security_bits = 128, .group_id = 29
#define x448_FACTS .name = "X448", .bytes = 56, .bits = 448, .security_bits = 224, .group_id = 30

#define DEFINE_CURVE(name)                                                                         \
  const curve name##_curve = {name##_FACTS, .group_name = #name, .multiply = scalarmult_##name,    \
                              .base = scalarmult_##name##_base,                                    \
                              .keypair = scalarmult_##name##_keypair};
FOR_CURVES(DEFINE_CURVE)

static const OSSL_ALGORITHM *query_operation(void *provider, int operation, int *no_cache) {
#define KEYS(name) {name##_NAMES, "provider=scalarmult", name##_key_functions, NULL},
#define EXCHANGE(name) {name##_NAMES, "provider=scalarmult", exchange_functions, NULL},
  static const OSSL_ALGORITHM keys[] = {FOR_CURVES(KEYS){0}};
  static const OSSL_ALGORITHM exchanges[] = {FOR_CURVES(EXCHANGE){0}};
  (void)provider;
  *no_cache = 0;
  if (operation == OSSL_OP_KEYMGMT) return keys;
  return operation == OSSL_OP_KEYEXCH ? exchanges : NULL;
}

static int offer_group(const curve *c, OSSL_CALLBACK *receive, void *argument) {
  unsigned id = c->group_id, security_bits = c->security_bits;
  int oldest_tls = TLS1_VERSION, oldest_dtls = DTLS1_VERSION, no_limit = 0;
  const OSSL_PARAM group[] = {
      OSSL_PARAM_construct_utf8_string(OSSL_CAPABILITY_TLS_GROUP_NAME, (char *)c->group_name, 0),
      OSSL_PARAM_construct_utf8_string(OSSL_CAPABILITY_TLS_GROUP_NAME_INTERNAL, (char *)c->name, 0),
      OSSL_PARAM_construct_utf8_string(OSSL_CAPABILITY_TLS_GROUP_ALG, (char *)c->name, 0),
      OSSL_PARAM_uint(OSSL_CAPABILITY_TLS_GROUP_ID, &id),
      OSSL_PARAM_uint(OSSL_CAPABILITY_TLS_GROUP_SECURITY_BITS, &security_bits),
      OSSL_PARAM_int(OSSL_CAPABILITY_TLS_GROUP_MIN_TLS, &oldest_tls),
      OSSL_PARAM_int(OSSL_CAPABILITY_TLS_GROUP_MAX_TLS, &no_limit),
      OSSL_PARAM_int(OSSL_CAPABILITY_TLS_GROUP_MIN_DTLS, &oldest_dtls),
      OSSL_PARAM_int(OSSL_CAPABILITY_TLS_GROUP_MAX_DTLS, &no_limit),
      OSSL_PARAM_END};
  return receive(group, argument);
}

/* libssl takes a group only from the provider that manages its keys. It asks every provider for
 * other capabilities too, and having none of those is no failure. */
static int get_capabilities(void *provider, const char *capability, OSSL_CALLBACK *receive,
                            void *argument) {
#define OFFER(name) offer_group(&name##_curve, receive, argument) &&
  (void)provider;
  return strcasecmp(capability, "TLS-GROUP") || (FOR_CURVES(OFFER) 1);
}

static int give_text(OSSL_PARAM params[], const char *name, const char *text) {
  OSSL_PARAM *p = OSSL_PARAM_locate(params, name);
  return !p || OSSL_PARAM_set_utf8_ptr(p, text);
}

static int get_params(void *provider, OSSL_PARAM params[]) {
  OSSL_PARAM *status = OSSL_PARAM_locate(params, OSSL_PROV_PARAM_STATUS);
  (void)provider;
  return give_text(params, OSSL_PROV_PARAM_NAME, "libscalarmult") &&
         give_text(params, OSSL_PROV_PARAM_VERSION, VERSION) &&
         give_text(params, OSSL_PROV_PARAM_BUILDINFO, scalarmult_level_name(scalarmult_level())) &&
         (!status || OSSL_PARAM_set_int(status, 1));
}

static const OSSL_PARAM *gettable_params(void *provider) {
  static const OSSL_PARAM params[] = {OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_NAME, NULL, 0),
                                      OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_VERSION, NULL, 0),
                                      OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_BUILDINFO, NULL, 0),
                                      OSSL_PARAM_int(OSSL_PROV_PARAM_STATUS, NULL), OSSL_PARAM_END};
  (void)provider;
  return params;
}

/* A line such as `level = avx2`, in the provider's section of the configuration, caps the level. */
static int configure(const OSSL_CORE_HANDLE *handle, const OSSL_DISPATCH *core) {
  char *wanted = NULL;
  OSSL_PARAM params[] = {OSSL_PARAM_utf8_ptr("level", &wanted, 0), OSSL_PARAM_END};
  for (; core->function_id; core++)
    if (core->function_id == OSSL_FUNC_CORE_GET_PARAMS)
      if (!OSSL_FUNC_core_get_params(core)(handle, params)) return 0;
  if (!wanted) return 1;
  int level = 0;
  while (scalarmult_level_name(level) && strcmp(scalarmult_level_name(level), wanted)) level++;
  if (!scalarmult_level_name(level)) {
    ERR_raise_data(ERR_LIB_PROV, ERR_R_PASSED_INVALID_ARGUMENT, "%s is no level", wanted);
    return 0;
  }
  scalarmult_cap_level(level);
  return 1;
}

__attribute__((visibility("default"))) int OSSL_provider_init(const OSSL_CORE_HANDLE *handle,
                                                              const OSSL_DISPATCH *core,
                                                              const OSSL_DISPATCH **offered,
                                                              void **provider) {
  static const OSSL_DISPATCH functions[] = {FUNCTION(PROVIDER_QUERY_OPERATION, query_operation),
                                            FUNCTION(PROVIDER_GET_CAPABILITIES, get_capabilities),
                                            FUNCTION(PROVIDER_GET_PARAMS, get_params),
                                            FUNCTION(PROVIDER_GETTABLE_PARAMS, gettable_params),
                                            {0, NULL}};
  *offered = functions;
  *provider = (void *)handle;
  return configure(handle, core);
}

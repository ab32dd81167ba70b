/* Key exchange. Its context is a key of its own, with our secret part and the peer's public one. */
#include "provider.h"

static key *exchange_new(void *provider) {
  (void)provider;
  return key_new(NULL);
}

static key *exchange_copy(const key *exchange) { return key_copy(exchange, PUBLIC | SECRET); }

/* A missing part is an error only in `derive`, as in the default provider. */
static int init(key *exchange, const key *ours, const OSSL_PARAM params[]) {
  (void)params;
  exchange->curve = ours->curve;
  exchange->parts = ours->parts & SECRET;
  memcpy(exchange->secret_key, ours->secret_key, LONGEST);
  return 1;
}

static int set_peer(key *exchange, const key *peer) {
  if (peer->curve != exchange->curve) return FAIL(PROV_R_INVALID_KEY);
  exchange->parts = (exchange->parts & SECRET) | (peer->parts & PUBLIC);
  memcpy(exchange->public_key, peer->public_key, LONGEST);
  return 1;
}

/* Without `shared`, the caller asks for its length. */
static int derive(key *exchange, uint8_t *shared, size_t *length, size_t room) {
  const curve *c = exchange->curve;
  if (exchange->parts != (PUBLIC | SECRET)) return FAIL(PROV_R_MISSING_KEY);
  if (shared && room < c->bytes) return FAIL(PROV_R_OUTPUT_BUFFER_TOO_SMALL);
  if (shared && c->multiply(shared, exchange->secret_key, exchange->public_key))
    return FAIL(PROV_R_FAILED_DURING_DERIVATION);
  *length = c->bytes;
  return 1;
}

const OSSL_DISPATCH exchange_functions[] = {FUNCTION(KEYEXCH_NEWCTX, exchange_new),
                                            FUNCTION(KEYEXCH_DUPCTX, exchange_copy),
                                            FUNCTION(KEYEXCH_FREECTX, key_free),
                                            FUNCTION(KEYEXCH_INIT, init),
                                            FUNCTION(KEYEXCH_SET_PEER, set_peer),
                                            FUNCTION(KEYEXCH_DERIVE, derive),
                                            {0, NULL}};

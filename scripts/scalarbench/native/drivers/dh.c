/* The driver of one crypto_dh directory. It has the commands `checksum`, `consistent`, `batches`,
 * `time` and `loop` of scalarmult.c. The job "fixed" makes a key pair, and "variable" a shared
 * secret. */
#include "answers.h"
#include "dh_subject.h"
#include "salsa20.h"
#include "timing.h"
#include <sys/resource.h>

enum { SLACK = 64, FILL = 0xa5 };

typedef struct {
  unsigned char *public_key, *secret_key, *shared;
} party;

static party alice, bob;

/* As in try, there is room on both sides, so that a stray access does no harm. */
static unsigned char *buffer(size_t length) {
  size_t whole = (length / SLACK + 3) * SLACK;
  unsigned char *start = aligned_alloc(SLACK, whole);
  if (!start) DRIVER_FAIL("no memory for a key of %zu bytes", length);
  return (unsigned char *)memset(start, FILL, whole) + SLACK;
}

static party new_party(void) {
  return (party){buffer(subject_public_bytes), buffer(subject_secret_bytes),
                 buffer(subject_shared_bytes)};
}

static void make_keys(party *own) {
  if (subject_keypair(own->public_key, own->secret_key))
    DRIVER_FAIL("wrong answer: crypto_dh_keypair returns nonzero");
}

static void agree(party *own, const party *other) {
  if (subject_dh(own->shared, other->public_key, own->secret_key))
    DRIVER_FAIL("wrong answer: refuses a valid input");
}

static void require_intact(const unsigned char *bytes, size_t length, const char *name) {
  for (long i = -SLACK; i < (long)length + SLACK; i++)
    if ((i < 0 || i >= (long)length) && bytes[i] != FILL)
      DRIVER_FAIL("writes offset %ld of the %zu-byte %s", i, length, name);
}

static void write_checksum(long rounds) {
  unsigned char state[32] = {0}, *previous = buffer(subject_shared_bytes);
  party *both[] = {&alice, &bob};
  /* As in try. Code that prefers /dev/urandom has a checksum only because it cannot open it. */
  setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, 0});
  for (long round = 0; round < rounds; round++) {
    for (int i = 0; i < 2; i++) {
      make_keys(both[i]);
      absorb(state, both[i]->public_key, subject_public_bytes);
      absorb(state, both[i]->secret_key, subject_secret_bytes);
    }
    for (int i = 0; i < 2; i++) {
      agree(both[i], both[1 - i]);
      absorb(state, both[i]->shared, subject_shared_bytes);
      require_intact(both[i]->public_key, subject_public_bytes, "public key");
      require_intact(both[i]->secret_key, subject_secret_bytes, "secret key");
      require_intact(both[i]->shared, subject_shared_bytes, "shared secret");
    }
    if (memcmp(alice.shared, bob.shared, subject_shared_bytes))
      DRIVER_FAIL("wrong answer: the two sides of an exchange differ");
    if (!memcmp(alice.shared, previous, subject_shared_bytes))
      DRIVER_FAIL("wrong answer: different inputs give the same result");
    memcpy(previous, alice.shared, subject_shared_bytes);
  }
  fwrite(state, sizeof state, 1, driver_answers());
}

static void require_consistency(void) {
  make_keys(&alice), make_keys(&bob), agree(&alice, &bob);
  unsigned char *both = buffer(subject_public_bytes + subject_secret_bytes + subject_shared_bytes);
  memcpy(both, bob.public_key, subject_public_bytes);
  if (subject_dh(both, both, alice.secret_key) || memcmp(both, alice.shared, subject_shared_bytes))
    DRIVER_FAIL("wrong answer where the output is the public key");
  memcpy(both, alice.secret_key, subject_secret_bytes);
  if (subject_dh(both, bob.public_key, both) || memcmp(both, alice.shared, subject_shared_bytes))
    DRIVER_FAIL("wrong answer where the output is the secret key");
}

static void nothing(void) {}
static void call_fixed(void) { make_keys(&alice); }
static void call_variable(void) { agree(&alice, &bob); }

/* Directories take their keys from randombytes or from rand. Each process must get others. */
static void seed_keys(void) {
  struct {
    unsigned char key[32];
    unsigned number;
  } seed;
  random_bytes((unsigned char *)&seed, sizeof seed);
  standins_rekey(seed.key);
  srand(seed.number);
}

static job start_job(const char *name) {
  make_keys(&alice), make_keys(&bob);
  if (!strcmp(name, "fixed")) return (job){name, nothing, call_fixed, NULL};
  if (strcmp(name, "variable")) DRIVER_FAIL("has no operation %s", name);
  return (job){name, call_fixed, call_variable, NULL};
}

static void time_jobs(char **names) {
  seed_keys();
  for (; *names; names++) {
    const job chosen = start_job(*names);
    time_round(&chosen);
  }
}

DRIVER_DIVERTS_STDOUT

int main(int argc, char **argv) {
  alice = new_party(), bob = new_party();
  if (argc == 3 && !strcmp(argv[1], "checksum")) {
    write_checksum(atol(argv[2]));
  } else if (argc == 2 && !strcmp(argv[1], "consistent")) {
    require_consistency();
  } else if (argc == 2 && !strcmp(argv[1], "batches")) {
    fputs("\n", driver_answers());
  } else if (argc >= 5 && !strcmp(argv[1], "time")) {
    timing_start(argv + 2);
    time_jobs(argc > 5 ? argv + 5 : (char *[]){"fixed", "variable", NULL});
  } else if (argc == 4 && !strcmp(argv[1], "loop")) {
    /* A new key for each call would fill the profile with key generation. */
    const job chosen = start_job(argv[2]);
    for (long i = atol(argv[3]); i > 0; i--) chosen.call();
  } else {
    return 2;
  }
  return 0;
}

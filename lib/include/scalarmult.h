/* libscalarmult: constant-time elliptic-curve scalar multiplication for key exchange.
 *
 *   scalarmult_CURVE          sets q to the point p times the scalar n.
 *   _base                     takes the curve's base point, so it makes n's public key.
 *   _keypair                  draws a secret key from the system's randomness, and makes its
 *                             public key. It fails only if that randomness does.
 *   _batch and _base_batch    do `count` multiplications, with each array's items end to end.
 *
 * Each returns 0. If it refuses its input or fails, it fills the output with zeros and returns -1.
 * A batch returns -1 if it refuses any item; the other results stand.
 *
 * Buffers may have any alignment. The result may be the same buffer as the point or the scalar; in
 * a batch, only where their items are of one size. Every function may be called from any thread,
 * needs no set-up and allocates nothing. Before it returns, it wipes the stack and the registers
 * that it has used. */
#ifndef SCALARMULT_H
#define SCALARMULT_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The result must be checked. No pointer may be null, but in an empty batch. */
#ifdef __GNUC__
#define SCALARMULT_SINGLE __attribute__((__warn_unused_result__, __nonnull__))
#define SCALARMULT_BATCH __attribute__((__warn_unused_result__))
#else
#define SCALARMULT_SINGLE
#define SCALARMULT_BATCH
#endif

/* X25519 and X448, as in RFC 7748. Any random bytes are a scalar. A result of all zeros, which
 * comes from a point of small order, is refused. */
SCALARMULT_SINGLE int scalarmult_x25519_keypair(uint8_t public_key[32], uint8_t secret_key[32]);
SCALARMULT_SINGLE int scalarmult_x25519(uint8_t q[32], const uint8_t n[32], const uint8_t p[32]);
SCALARMULT_SINGLE int scalarmult_x25519_base(uint8_t q[32], const uint8_t n[32]);
SCALARMULT_BATCH int scalarmult_x25519_batch(uint8_t *q, const uint8_t *n, const uint8_t *p,
                                             size_t count);
SCALARMULT_BATCH int scalarmult_x25519_base_batch(uint8_t *q, const uint8_t *n, size_t count);

SCALARMULT_SINGLE int scalarmult_x448_keypair(uint8_t public_key[56], uint8_t secret_key[56]);
SCALARMULT_SINGLE int scalarmult_x448(uint8_t q[56], const uint8_t n[56], const uint8_t p[56]);
SCALARMULT_SINGLE int scalarmult_x448_base(uint8_t q[56], const uint8_t n[56]);
SCALARMULT_BATCH int scalarmult_x448_batch(uint8_t *q, const uint8_t *n, const uint8_t *p,
                                           size_t count);
SCALARMULT_BATCH int scalarmult_x448_base_batch(uint8_t *q, const uint8_t *n, size_t count);

/* NIST's curves. A point is uncompressed, as in SEC 1: the byte 4, then x and y. All integers are
 * big-endian. Refused are any other first byte, a coordinate that is not below the prime, a point
 * off the curve, and a scalar that is zero or not below the group's order.
 *
 * _ecdh gives the result's x alone. It also takes a compressed point: the byte 2 or 3, then x. It
 * refuses any other length. */
SCALARMULT_SINGLE int scalarmult_p256_keypair(uint8_t public_key[65], uint8_t secret_key[32]);
SCALARMULT_SINGLE int scalarmult_p256_ecdh(uint8_t shared[32], const uint8_t n[32],
                                           const uint8_t *point, size_t point_length);
SCALARMULT_SINGLE int scalarmult_p256(uint8_t q[65], const uint8_t n[32], const uint8_t p[65]);
SCALARMULT_SINGLE int scalarmult_p256_base(uint8_t q[65], const uint8_t n[32]);
SCALARMULT_BATCH int scalarmult_p256_batch(uint8_t *q, const uint8_t *n, const uint8_t *p,
                                           size_t count);
SCALARMULT_BATCH int scalarmult_p256_base_batch(uint8_t *q, const uint8_t *n, size_t count);

SCALARMULT_SINGLE int scalarmult_p384_keypair(uint8_t public_key[97], uint8_t secret_key[48]);
SCALARMULT_SINGLE int scalarmult_p384_ecdh(uint8_t shared[48], const uint8_t n[48],
                                           const uint8_t *point, size_t point_length);
SCALARMULT_SINGLE int scalarmult_p384(uint8_t q[97], const uint8_t n[48], const uint8_t p[97]);
SCALARMULT_SINGLE int scalarmult_p384_base(uint8_t q[97], const uint8_t n[48]);
SCALARMULT_BATCH int scalarmult_p384_batch(uint8_t *q, const uint8_t *n, const uint8_t *p,
                                           size_t count);
SCALARMULT_BATCH int scalarmult_p384_base_batch(uint8_t *q, const uint8_t *n, size_t count);

SCALARMULT_SINGLE int scalarmult_p521_keypair(uint8_t public_key[133], uint8_t secret_key[66]);
SCALARMULT_SINGLE int scalarmult_p521_ecdh(uint8_t shared[66], const uint8_t n[66],
                                           const uint8_t *point, size_t point_length);
SCALARMULT_SINGLE int scalarmult_p521(uint8_t q[133], const uint8_t n[66], const uint8_t p[133]);
SCALARMULT_SINGLE int scalarmult_p521_base(uint8_t q[133], const uint8_t n[66]);
SCALARMULT_BATCH int scalarmult_p521_batch(uint8_t *q, const uint8_t *n, const uint8_t *p,
                                           size_t count);
SCALARMULT_BATCH int scalarmult_p521_base_batch(uint8_t *q, const uint8_t *n, size_t count);

#undef SCALARMULT_SINGLE
#undef SCALARMULT_BATCH

/* A level is a set of instructions. Every level gives the same results. */
enum {
  SCALARMULT_PORTABLE = 0, /* any x86-64 or aarch64 */
  SCALARMULT_AVX2 = 1,     /* AVX2, FMA, BMI1 and BMI2 */
  SCALARMULT_IFMA = 2      /* those, ADX, and AVX-512 with DQ, BW, VL and IFMA */
};

/* The level in use: the highest that the CPU, the operating system and the cap allow. */
int scalarmult_level(void);

/* From now on no thread goes above `level`. It replaces any earlier cap, and returns the level that
 * is then in use. */
int scalarmult_cap_level(int level);

/* "portable", "avx2" or "ifma"; null for a number that is no level. */
const char *scalarmult_level_name(int level);

#ifdef __cplusplus
}
#endif

#endif

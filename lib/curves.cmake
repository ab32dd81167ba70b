# The library's curves, and the directory of crypto_scalarmult/ that serves each level. A new curve
# takes a line here, and its prototypes in include/scalarmult.h. After the levels may come
#
#   FIELD  the header of common/field/ that takes the square root for a compressed point;
#   ZEN4   the directory for up to four exchanges on Zen 4, which runs 512-bit vectors in halves.
#
#     name   primitive  encoding portable              avx2           ifma
curve(x25519 curve25519 rfc7748  portable-radix51-comb fma-4x1-6limb  ifma-8x1-5limb
      ZEN4 ifma-4x1-5limb)
curve(x448   curve448   rfc7748  portable-radix56      fma-4x1-10limb ifma-8x1-10limb
      ZEN4 fma-4x1-10limb)
curve(p256   nistp256   sec1     portable-5limb        fma-4x1-6limb  ifma-4x1-6limb  FIELD p256.h)
curve(p384   nistp384   sec1     portable-7limb        fma-4x1-8limb  ifma-4x1-8limb  FIELD p384.h)
curve(p521   nistp521   sec1     portable-gs-comb      fma-4x1-11limb ifma-4x2-12limb FIELD p521_gs.h)

/* The name and version of OpenSSL, AWS-LC or BoringSSL, as the running library gives them. */
#pragma once
#include <openssl/crypto.h>
#include <stdio.h>

const char *subject_library(void) {
#ifdef OPENSSL_IS_BORINGSSL
  return "BoringSSL, build " LIBRARY_DIGEST; /* it tells no version */
#else
  /* "OpenSSL 1.1.1w  11 Sep 2023", without the date; or "AWS-LC 5.5.0". */
  static char name[64];
  char words[2][32] = {"", ""};
  sscanf(OpenSSL_version(OPENSSL_VERSION), "%31s %31s", words[0], words[1]);
  snprintf(name, sizeof name, "%s %s", words[0], words[1]);
  return name;
#endif
}

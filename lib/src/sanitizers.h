/* No sanitizer sees the routines, so the public functions tell it what those read and write. */
#pragma once
#include <stddef.h>
#include <stdint.h>

#ifdef __has_feature
#define HAS_FEATURE(name) __has_feature(name)
#else
#define HAS_FEATURE(name) 0
#endif

#if HAS_FEATURE(memory_sanitizer)
#include <sanitizer/msan_interface.h>
#define will_read __msan_check_mem_is_initialized
#define has_written __msan_unpoison
#elif HAS_FEATURE(address_sanitizer) || defined(__SANITIZE_ADDRESS__)
#include <sanitizer/asan_interface.h>
/* Only a byte out of bounds is read, for the report: a secret one would stay in a register. */
static inline void will_read(const uint8_t *bytes, size_t length) {
  const volatile uint8_t *outside = __asan_region_is_poisoned((void *)bytes, length);
  if (outside) (void)*outside;
}
#define has_written will_read
#else
#define will_read(bytes, length) ((void)(bytes), (void)(length))
#define has_written will_read
#endif

/* A sanitizer's memcpy and memset have frames, unlike the C library's. */
#if HAS_FEATURE(memory_sanitizer) || HAS_FEATURE(address_sanitizer) ||                             \
    HAS_FEATURE(thread_sanitizer) || defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
enum { INTERCEPTOR_STACK = 8192 };
#else
enum { INTERCEPTOR_STACK = 0 };
#endif

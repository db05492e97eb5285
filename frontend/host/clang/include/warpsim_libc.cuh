// The part of the C library that a kernel has.
#pragma once

#include "warpsim_keywords.cuh"

extern "C" {
__device__ int printf(const char* format, ...);  // clang makes it a call of vprintf
__device__ void* malloc(size_t bytes);
__device__ void free(void* address);
__device__ void __assertfail(const char* claim, const char* file, unsigned line,
                             const char* function, size_t character_bytes);
}

// What the C library's `assert` calls.
WARPSIM_DEVICE void __assert_fail(const char* claim, const char* file, unsigned line,
                                  const char* function) {
  __assertfail(claim, file, line, function, 1);
}

WARPSIM_DEVICE void* memcpy(void* to, const void* from, size_t bytes) {
  return __builtin_memcpy(to, from, bytes);
}
WARPSIM_DEVICE void* memset(void* to, int byte, size_t bytes) {
  return __builtin_memset(to, byte, bytes);
}

#include <new>  // clang's own defines new and delete by the functions above

namespace std {
using ::free;
using ::malloc;
using ::memcpy;
using ::memset;
using ::printf;
}  // namespace std

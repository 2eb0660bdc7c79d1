#pragma once

// The compiler builds a marked function for plain x86-64 and for AVX2, and the loader picks one.
// Neither fuses or reorders arithmetic, so both give the same digits.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define BAYESCHECK_VECTORIZE [[gnu::target_clones("avx2", "default")]]
#else
#define BAYESCHECK_VECTORIZE
#endif

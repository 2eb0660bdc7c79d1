#pragma once

// Loops over a few rows at a time, for matrices that are too small for BLAS.

#include <bayescheck/core/types.hpp>

// The compiler builds a marked function for plain x86-64 and for AVX2, and the loader picks one.
// Neither fuses or reorders arithmetic, so both give the same digits. A coverage build keeps only
// the plain one, since no processor runs both.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && !defined(BAYESCHECK_PLAIN)
#define BAYESCHECK_VECTORIZE [[gnu::target_clones("avx2", "default"), gnu::flatten]]
#else
#define BAYESCHECK_VECTORIZE
#endif

namespace bayescheck {

/// Some consecutive entries of a column, which the compiler keeps in vector registers.
template <int Packs, int Width>
struct Tile {
  // NOLINTNEXTLINE(modernize-use-using): g++ drops these attributes from an alias
  typedef double Pack __attribute__((vector_size(8 * Width), aligned(8)));
  Pack packs[Packs];

  template <typename Work>
  static void each(const Work& work) {
#pragma GCC unroll 4
    for (int k = 0; k < Packs; ++k) work(k);
  }
  static Tile load(const double* first) {
    Tile tile;
    each([&](int k) { tile.packs[k] = reinterpret_cast<const Pack*>(first)[k]; });
    return tile;
  }
  void store(double* first) const {
    each([&](int k) { reinterpret_cast<Pack*>(first)[k] = packs[k]; });
  }
  friend Tile operator*(double factor, Tile tile) {
    each([&](int k) { tile.packs[k] *= factor; });
    return tile;
  }
  friend Tile operator+(Tile a, const Tile& b) {
    each([&](int k) { a.packs[k] += b.packs[k]; });
    return a;
  }
};

/// Covers the rows first, …, end − 1 with calls work(a tile of zeros, its first row). The top tile
/// may begin above `first`, but not above row 0.
template <typename Work>
void in_tiles(Index first, Index end, const Work& work) {
  while (end >= 16 && end - first > 12) work(Tile<4, 4>{}, end -= 16);
  if (end >= 8 && end - first > 4) work(Tile<2, 4>{}, end -= 8);
  while (end >= 4 && end > first) work(Tile<1, 4>{}, end -= 4);
  if (end >= 2 && end > first) work(Tile<1, 2>{}, end -= 2);
  if (end > first) work(Tile<1, 1>{}, end - 1);
}

}  // namespace bayescheck

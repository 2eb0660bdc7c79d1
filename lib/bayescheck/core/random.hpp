#pragma once

#include <bayescheck/core/types.hpp>

#include <array>
#include <bit>
#include <cstdint>
#include <string_view>

namespace bayescheck {

/// A random stream that depends only on its seed and its name, under any standard library.
class Random {
 public:
  /// Streams of two names are independent.
  explicit Random(std::uint64_t seed, std::string_view name = {});

  /// xoshiro256++ (Blackman and Vigna, 2021).
  std::uint64_t bits() {
    auto& [a, b, c, d] = state_;
    const std::uint64_t result = std::rotl(a + d, 23) + a;
    const std::uint64_t shifted = b << 17;
    c ^= a;
    d ^= b;
    b ^= c;
    a ^= d;
    c ^= shifted;
    d = std::rotl(d, 45);
    return result;
  }

  /// Uniform on the open interval (0, 1), so that its logarithm is finite.
  double uniform() { return (static_cast<double>(bits() >> 12) + 0.5) * 0x1p-52; }

  /// A standard normal draw, by the ziggurat method (Marsaglia and Tsang, 2000) with separate bits
  /// for the layer. The others give, or overwrite, so many independent ones.
  double normal();
  Vector normal(Index size);
  Matrix normal(Index rows, Index columns);
  void fill_normal(Eigen::Ref<Vector> draws);

 private:
  std::array<std::uint64_t, 4> state_{};
};

}  // namespace bayescheck

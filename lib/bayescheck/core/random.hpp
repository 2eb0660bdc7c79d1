#pragma once

#include <bayescheck/core/types.hpp>

#include <cstdint>
#include <random>
#include <string_view>

namespace bayescheck {

/// A random stream that depends only on its seed and its name, under any standard library.
class Random {
 public:
  explicit Random(std::uint64_t seed, std::string_view name = {});

  std::uint64_t bits() { return engine_(); }

  /// Uniform on the open interval (0, 1), so that its logarithm is finite.
  double uniform();

  double normal();
  Vector normal(Index size);

 private:
  std::mt19937_64 engine_;
};

}  // namespace bayescheck

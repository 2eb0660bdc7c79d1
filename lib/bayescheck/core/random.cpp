#include <bayescheck/core/random.hpp>

#include <cmath>
#include <numbers>
#include <random>
#include <vector>

namespace bayescheck {
namespace {

double bell(double x) {
  return std::exp(-square(x) / 2);
}

// 256 layers of equal area under the bell. Layer i is edges[i] wide, and the lowest holds the tail.
struct Ziggurat {
  static constexpr double tail_start = 3.6541528853610088;
  std::array<double, 257> edges{};
  std::array<double, 257> heights{};
  std::array<double, 256> steps{};  // the width of a layer over 2⁵³

  Ziggurat() {
    const double tail =
        std::sqrt(std::numbers::pi / 2) * std::erfc(tail_start / std::numbers::sqrt2);
    const double area = tail_start * bell(tail_start) + tail;
    edges[0] = area / bell(tail_start);
    edges[1] = tail_start;
    for (int i = 1; i < 255; ++i) {
      edges[i + 1] = std::sqrt(-2 * std::log(area / edges[i] + bell(edges[i])));
    }
    for (int i = 0; i <= 256; ++i) heights[i] = bell(edges[i]);
    for (int i = 0; i < 256; ++i) steps[i] = 0x1p-53 * edges[i];
  }

  [[gnu::always_inline]] double draw(Random& random) const {
    for (;;) {
      const std::uint64_t bits = random.bits();
      const std::size_t layer = bits & 255;
      const double x = static_cast<double>(static_cast<std::int64_t>(bits) >> 10) * steps[layer];
      if (std::abs(x) < edges[layer + 1]) [[likely]] {
        return x;
      }
      while (layer == 0) {
        const double excess = -std::log(random.uniform()) / tail_start;
        if (-2 * std::log(random.uniform()) > square(excess)) {
          return std::copysign(tail_start + excess, x);
        }
      }
      if (heights[layer] + random.uniform() * (heights[layer + 1] - heights[layer]) < bell(x)) {
        return x;
      }
    }
  }
};

const Ziggurat& ziggurat() {
  static const Ziggurat instance;
  return instance;
}

}  // namespace

Random::Random(std::uint64_t seed, std::string_view name) {
  std::vector<std::uint32_t> words{static_cast<std::uint32_t>(seed),
                                   static_cast<std::uint32_t>(seed >> 32)};
  for (const char letter : name) words.push_back(static_cast<unsigned char>(letter));
  std::array<std::uint32_t, 8> mixed{};
  std::seed_seq(words.begin(), words.end()).generate(mixed.begin(), mixed.end());
  for (std::size_t i = 0; i < mixed.size(); ++i) state_[i / 2] = state_[i / 2] << 32 | mixed[i];
}

double Random::normal() {
  return ziggurat().draw(*this);
}

void Random::fill_normal(Eigen::Ref<Vector> draws) {
  const Ziggurat& layers = ziggurat();
  Random local = *this;  // which can stay in registers
  for (double& draw : draws) draw = layers.draw(local);
  *this = local;
}

Vector Random::normal(Index size) {
  Vector draws(size);
  fill_normal(draws);
  return draws;
}

Matrix Random::normal(Index rows, Index columns) {
  Matrix draws(rows, columns);
  fill_normal(Vector::Map(draws.data(), draws.size()));
  return draws;
}

}  // namespace bayescheck

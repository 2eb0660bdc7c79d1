#include <bayescheck/transport/detail/integer_masses.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace bayescheck::exact {
namespace {

// Each double is an integer times a power of two.
std::vector<BigInteger> exact_integers(const Vector& weights) {
  const int lowest = std::ilogb(weights.minCoeff());
  std::vector<BigInteger> integers;
  integers.reserve(weights.size());
  for (const double weight : weights) {
    const int exponent = std::ilogb(weight);
    integers.emplace_back(static_cast<std::int64_t>(std::scalbn(weight, 52 - exponent)));
    integers.back() <<= exponent - lowest;
  }
  BigInteger divisor = integers[0];
  for (std::size_t i = 1; i < integers.size() && divisor > 1; ++i) {
    divisor = gcd(divisor, integers[i]);
  }
  for (BigInteger& integer : integers) integer /= divisor;
  return integers;
}

BigInteger sum(const std::vector<BigInteger>& integers) {
  return std::accumulate(integers.begin(), integers.end(), BigInteger(0));
}

}  // namespace

IntegerMasses integer_masses(const Vector& a, const Vector& b, std::optional<int> most_bits) {
  IntegerMasses masses{.sides = {exact_integers(a), exact_integers(b)}, .total = 0, .rounding = 0};
  masses.total = lcm(sum(masses.sides[0]), sum(masses.sides[1]));
  if (most_bits && static_cast<int>(msb(masses.total)) >= *most_bits) {
    masses.total = BigInteger(1) << (*most_bits - 1);
    masses.rounding = ratio(a.size() + b.size(), masses.total);
  }
  for (auto& side : masses.sides) {
    const BigInteger own_total = sum(side);
    for (BigInteger& mass : side) mass = std::max<BigInteger>(mass * masses.total / own_total, 1);
    *std::ranges::max_element(side) += masses.total - sum(side);
  }
  return masses;
}

double ratio(const BigInteger& part, const BigInteger& whole) {
  if (part == 0) return 0;
  const int shift = 62 + static_cast<int>(msb(whole)) - static_cast<int>(msb(part));
  return std::ldexp(static_cast<double>(static_cast<std::uint64_t>((part << shift) / whole)),
                    -shift);
}

}  // namespace bayescheck::exact

#pragma once

// Finite-sample tests of independent observations. Under its hypothesis, each rejects with a
// probability of at most `level`, at any sample size. A NaN is always rejected. Each throws
// on an empty sample, or unless 0 < level < 1.

#include <bayescheck/measure/gaussian.hpp>

#include <string>
#include <vector>

namespace bayescheck {

/// The power with which a passed test would have caught what it says that it excludes.
inline constexpr double stated_power = 0.999;

enum class Moment : std::uint8_t { other, mean, variance };

struct TestResult {
  std::string statistic;
  double expected;
  double observed;
  double lowest;   ///< the test accepts from here
  double highest;  ///< to here
  double level;
  std::string excludes{};  ///< the smallest error that it catches with the stated power
  double detectable = 0;   ///< the same as a number: in sd for a mean, and relative for a variance
  Moment moment = Moment::other;

  /// The gap from the expected value, as a share of the accepted one. It is infinite for NaN.
  [[nodiscard]] double load() const;

  /// Whether the observed value is accepted.
  [[nodiscard]] bool passed() const { return observed >= lowest && observed <= highest; }
};

/// Has the sample this continuous CDF? Rejects if sup|F̂ − F| > √(ln(2/α)/2n), by the
/// Dvoretzky–Kiefer–Wolfowitz inequality with Massart's constant.
TestResult test_cdf(Vector sample, const RealFunction& cdf, double level);

/// Are the columns drawn from this Gaussian? After whitening, it tests Σz against N(0, n) and Σz²
/// against χ²ₙ, along each axis and both diagonals of each pair of axes. The results share `level`.
std::vector<TestResult> test_gaussian(const Matrix& sample, const Gaussian& law, double level);

/// Is the count Binomial(trials, probability)? Each tail has half the level. Throws unless 0 ≤
/// count ≤ trials and 0 ≤ probability ≤ 1.
TestResult test_rate(Index count, Index trials, double probability, double level);

/// Are the differences symmetric about 0? Rejects if |Σd|/√Σd² > √(2 ln(2/α)), by Hoeffding's
/// inequality given the |dᵢ|. With dᵢ = f(Xᵢ) − f(Yᵢ) for independent samples it asks whether they
/// have one law; with an antisymmetric dᵢ = g(Xᵢ, Yᵢ), whether a kernel is reversible.
TestResult test_symmetry(const Vector& differences, double level);

/// Is `observed` a draw of Σⱼ weightsⱼ·χ²ⱼ/degrees, for independent χ²ⱼ with these degrees of
/// freedom? The weights may have either sign. It uses the tail bound of Laurent and Massart (2000).
TestResult test_chi_squared_sum(double observed, const Vector& weights, Index degrees,
                                double level);

}  // namespace bayescheck

#include <bayescheck/core/dense.hpp>
#include <bayescheck/core/detail/require.hpp>
#include <bayescheck/measure/detail/panels.hpp>
#include <bayescheck/measure/divergences.hpp>

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <optional>

namespace bayescheck {
namespace {

// The masses or densities of μ and ν at one point.
struct Masses {
  double p, q;
  double gap;        // p − q, without cancellation
  double log_ratio;  // log(p/q), which outlasts an underflow of q
};

// Each divergence is the sum of one of these. None is negative, so no sum cancels.
struct Divergence {
  const char* name;
  double (*term)(const Masses&);
  int order;  // of the term in the gap
};

// t − log(1 + t). Near 0 it is t·u − 2·(u³/3 + u⁵/5 + …), with u = t/(2 + t).
double excess_over_log(double t) {
  if (std::abs(t) > 0.25) return t - std::log1p(t);
  const double u = t / (2 + t);
  double series = 0;
  for (int k = 23; k >= 3; k -= 2) series = (series + 1.0 / k) * u * u;
  return u * (t - 2 * series);
}

double half_gap(const Masses& m) {
  return std::abs(m.gap) / 2;
}

// (√p − √q)²/2
double half_squared_root_gap(const Masses& m) {
  return square(m.gap / (std::sqrt(m.p) + std::sqrt(m.q))) / 2;
}

// p·log(p/q) − p + q
double entropy_gap(const Masses& m) {
  if (m.p == 0) return m.q;
  if (std::abs(m.log_ratio) > 1) return m.p * m.log_ratio - m.gap;
  return m.p * excess_over_log(-m.gap / m.p);
}

constexpr Divergence variation{"total_variation", half_gap, 1};
constexpr Divergence squared_hellinger{"hellinger", half_squared_root_gap, 2};
constexpr Divergence relative_entropy{"kl_divergence", entropy_gap, 2};

double sum_over_atoms(const Divergence& divergence, const DiscreteMeasure& mu,
                      const DiscreteMeasure& nu) {
  Require(divergence.name).size("the dimension of nu", nu.dimension(), mu.dimension());
  // The given weights are exact, and so is a power of 2 that brings their sums together.
  const auto total_of = [](const DiscreteMeasure& measure) {
    return measure.given_weights().cast<long double>().sum();
  };
  const long double total_mu = total_of(mu);
  const long double scale = std::exp2(std::round(std::log2(total_mu / total_of(nu))));
  const long double total_nu = scale * total_of(nu);
  struct Weights {
    long double mu = 0, nu = 0;
  };
  std::map<std::vector<double>, Weights> atoms;
  const auto atom = [&](const auto& point) -> Weights& {
    return atoms[{point.begin(), point.end()}];
  };
  for (const Index i : mu.support()) atom(mu.points().col(i)).mu += mu.given_weights()[i];
  for (const Index i : nu.support()) atom(nu.points().col(i)).nu += scale * nu.given_weights()[i];

  long double surplus = 0;
  for (const auto& [point, weights] : atoms) surplus += weights.mu - weights.nu;
  long double sum = 0;
  for (const auto& [point, weights] : atoms) {
    const long double p = weights.mu / total_mu;
    const long double q = weights.nu / total_nu;
    const long double gap = (weights.mu - weights.nu - q * surplus) / total_mu;
    const Masses masses{static_cast<double>(p), static_cast<double>(q), static_cast<double>(gap),
                        static_cast<double>(std::log(p / q))};
    if (masses.p + masses.q > 0) sum += divergence.term(masses);
  }
  return static_cast<double>(sum);
}

double integrate_over_line(const Divergence& divergence, const Density& mu, const Density& nu) {
  bool is_infinite = false;
  const auto term = [&](double x) {
    const double log_p = mu.log_pdf(x);
    const double log_q = nu.log_pdf(x);
    const double p = std::exp(log_p);
    const double q = std::exp(log_q);
    if (p + q == 0) return 0.0;
    const double gap = p > q ? -p * std::expm1(log_q - log_p) : q * std::expm1(log_p - log_q);
    const double value = divergence.term({p, q, gap, log_p - log_q});
    is_infinite = is_infinite || value == infinity;
    return is_infinite ? 0 : value;
  };
  std::vector<double> knots = mu.panels().edges();
  std::ranges::copy(nu.panels().edges(), std::back_inserter(knots));

  // The noise in log(p/q) is that in the root of this order, so a first pass finds its size.
  const double noise = 1e-14 + mu.relative_error() + nu.relative_error();
  const auto to_within = [&](double relative, double absolute) {
    return integrate(term, knots, {.relative_tolerance = relative, .absolute_tolerance = absolute});
  };
  const double rough = to_within(0.01, std::pow(noise, divergence.order)).value;
  if (is_infinite) return infinity;
  const double tolerance = noise * (divergence.order == 1 ? 1 : noise + std::sqrt(rough) + rough);
  const double value = to_within(noise, tolerance).value;
  return is_infinite ? infinity : value;
}

// Whether one end of μ makes KL infinite. Quadrature cannot tell, since the density underflows
// there.
bool diverges_at(End end, const Density& mu, const Density& nu) {
  const auto support = [=](const Density& law) {
    return end == End::lower ? law.knots().front() : law.knots().back();
  };
  const double outwards = end == End::lower ? -infinity : infinity;
  if (support(nu) != outwards) return mu.log_pdf(std::nextafter(support(nu), outwards)) > -infinity;
  if (support(mu) != outwards) return false;

  const auto share_beyond = [&](double mass) {
    const double x = end == End::lower ? mu.quantile(mass) : mu.upper_quantile(mass);
    return mass * (mu.log_pdf(x) - nu.log_pdf(x));
  };
  const double furthest = share_beyond(1e-200);
  if (!(furthest > 1e-14 * (1 + std::abs(share_beyond(0.01))))) return false;
  if (furthest >= (1 - 1e-6) * share_beyond(1e-100)) return true;
  Require(relative_entropy.name)
      .fail("it converges too slowly: the tail of mu still adds to it at a mass of 1e-200");
}

// In suitable coordinates ν is standard, and μ has independent components with these means and sds.
struct Standardised {
  Vector means;
  Vector sds;
};

constexpr double gaussian_rounding = 1e-13;

// Nothing if the supports differ.
std::optional<Standardised> standardise(const Divergence& divergence, const Gaussian& mu,
                                        const Gaussian& nu) {
  Require(divergence.name).size("the dimension of nu", nu.dimension(), mu.dimension());
  const Vector origin = Vector::Zero(mu.dimension());
  const auto own = mu.recentred(origin).coordinates();
  const auto [whiten, colour] = nu.recentred(origin).coordinates();
  const Index rank = whiten(origin).size();
  if (own.whiten(origin).size() != rank) return std::nullopt;

  // The axes of μ, and then its mean. Each must lie in the support of ν.
  const Vector sds = nu.variances().cwiseSqrt();
  // The rounding of one entry of a mean is spread over the others, in units of their sds.
  const Vector size = nu.mean().cwiseAbs();
  const Vector mean_rounding =
      size + (sds.array() > 0).select(size.cwiseQuotient(sds), 0).sum() * sds;
  Matrix whitened(rank, rank + 1);
  for (Index j = 0; j <= rank; ++j) {
    const Vector x = j < rank ? own.colour(Vector::Unit(rank, j)) : Vector(mu.mean() - nu.mean());
    whitened.col(j) = whiten(x);
    Vector allowed = gaussian_rounding * whitened.col(j).norm() * sds;
    if (j == rank) allowed += 4 * epsilon * mean_rounding;
    const Vector outside = (colour(whitened.col(j)) - x).cwiseAbs();
    if (rank < mu.dimension() && (outside - allowed).maxCoeff() > 0) {
      return std::nullopt;
    }
  }
  if (rank == 0) return Standardised{};
  const Svd svd = thin_svd(whitened.leftCols(rank));
  return Standardised{svd.u.transpose().lazyProduct(whitened.col(rank)), svd.values};
}

// Between N(m, s²) and N(0, 1): the masses between the roots of (1 − s²)x² − 2mx + m² + 2s²·log s.
double variation_on_line(double m, double s) {
  if (s > 1) return variation_on_line(m / s, 1 / s);
  m = std::abs(m);
  if (m > 100) return 1;
  const double narrowing = (1 - s) * (1 + s);
  const double root = std::sqrt(m * m - 2 * narrowing * std::log(s));
  const auto mass = [](double lower, double upper) {
    return (std::erf(upper / std::numbers::sqrt2) - std::erf(lower / std::numbers::sqrt2)) / 2;
  };
  // In the units of μ, in which a narrow law loses nothing.
  const double lower = (2 * std::log(s) - m * m) / (m * s + root);
  const double upper = (m * s + root) / narrowing;
  return mass(lower, upper) - mass(m + s * lower, m + s * upper);
}

}  // namespace

double total_variation(const DiscreteMeasure& mu, const DiscreteMeasure& nu) {
  return std::min(1.0, sum_over_atoms(variation, mu, nu));
}

double hellinger(const DiscreteMeasure& mu, const DiscreteMeasure& nu) {
  return std::sqrt(std::min(1.0, sum_over_atoms(squared_hellinger, mu, nu)));
}

double kl_divergence(const DiscreteMeasure& mu, const DiscreteMeasure& nu) {
  return sum_over_atoms(relative_entropy, mu, nu);
}

double total_variation(const Density& mu, const Density& nu) {
  return std::min(1.0, integrate_over_line(variation, mu, nu));
}

double hellinger(const Density& mu, const Density& nu) {
  return std::sqrt(std::min(1.0, integrate_over_line(squared_hellinger, mu, nu)));
}

double kl_divergence(const Density& mu, const Density& nu) {
  if (diverges_at(End::lower, mu, nu) || diverges_at(End::upper, mu, nu)) return infinity;
  return integrate_over_line(relative_entropy, mu, nu);
}

double total_variation(const Gaussian& mu, const Gaussian& nu) {
  const auto pair = standardise(variation, mu, nu);
  if (!pair) return 1;
  if (mu.covariance() == nu.covariance() ||
      pair->sds.isOnes(pair->sds.size() > 1 ? gaussian_rounding : 0)) {
    return std::erf(pair->means.stableNorm() / (2 * std::numbers::sqrt2));
  }
  if (pair->sds.size() > 1) {
    Require(variation.name)
        .fail("between Gaussians it has a closed form only on a line, or for equal covariances");
  }
  return variation_on_line(pair->means[0], pair->sds[0]);
}

// −log ∫√(dμ dν) = Σ log(1 + (s − 1)²/2s)/2 + m²/4(1 + s²)
double hellinger(const Gaussian& mu, const Gaussian& nu) {
  const auto pair = standardise(squared_hellinger, mu, nu);
  if (!pair) return 1;
  double sum = 0;
  for (Index i = 0; i < pair->sds.size(); ++i) {
    const double s = pair->sds[i];
    sum +=
        std::log1p((s - 1) / s * (s - 1) / 2) / 2 + square(pair->means[i] / std::hypot(1, s)) / 4;
  }
  return std::sqrt(-std::expm1(-sum));
}

// Σ (s² − 1 + m²)/2 − log s
double kl_divergence(const Gaussian& mu, const Gaussian& nu) {
  const auto pair = standardise(relative_entropy, mu, nu);
  if (!pair) return infinity;
  double sum = pair->means.squaredNorm() / 2;
  for (const double s : pair->sds) {
    sum += square(s - 1) / 2 + (s < 0.5 ? s - 1 - std::log(s) : excess_over_log(s - 1));
  }
  return sum;
}

}  // namespace bayescheck

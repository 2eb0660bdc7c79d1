#include <bayescheck/check/oracles/certificate.hpp>
#include <bayescheck/core/detail/require.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace bayescheck {

double distance_by_enumeration(const Matrix& a, const Matrix& b, double p) {
  const Require require("distance_by_enumeration");
  require.between("the number of points", static_cast<double>(a.cols()), 1, 10);
  require.size("the number of points of b", b.cols(), a.cols());
  require.size("the dimension of b", b.rows(), a.rows());
  Matrix costs(a.cols(), a.cols());
  for (Index i = 0; i < a.cols(); ++i) {
    costs.col(i) = (b.colwise() - a.col(i)).colwise().norm().array().pow(p);
  }
  std::vector<Index> order(a.cols());
  std::iota(order.begin(), order.end(), 0);
  double best = infinity;
  do {
    double cost = 0;
    for (Index i = 0; i < a.cols(); ++i) cost += costs(order[i], i);
    best = std::min(best, cost);
  } while (std::ranges::next_permutation(order).found);
  return std::pow(best / static_cast<double>(a.cols()), 1 / p);
}

double marginal_error(const Plan& plan, const DiscreteMeasure& a, const DiscreteMeasure& b) {
  check_plan(plan, a, b);
  Vector left_at_a = a.weights();
  Vector left_at_b = b.weights();
  for (const Move& move : plan) {
    left_at_a[move.from] -= move.mass;
    left_at_b[move.to] -= move.mass;
  }
  return std::max(left_at_a.lpNorm<Eigen::Infinity>(), left_at_b.lpNorm<Eigen::Infinity>());
}

double certificate_error(const Transport& transport, const DiscreteMeasure& a,
                         const DiscreteMeasure& b, const TransportOptions& options) {
  const auto& [distance, plan, u, v] = transport;
  if (!u.allFinite() || !v.allFinite()) return infinity;
  const double unit = distance > 0 ? distance : 1;
  const double optimum = distance > 0 ? 1 : 0;
  const auto cost = [&](Index i, Index j) {
    const long double length = (a.points().col(i) - b.points().col(j)).cast<long double>().norm();
    return std::pow(std::min<long double>(length, options.longest) / unit, options.p);
  };
  const double rounding = 4 * (options.p + static_cast<double>(a.dimension())) * epsilon;

  long double primal = 0;
  for (const Move& move : plan) primal += move.mass * cost(move.from, move.to);
  const double dual = a.weights().dot(u) + b.weights().dot(v);
  const double size = a.weights().dot(u.cwiseAbs()) + b.weights().dot(v.cwiseAbs());
  long double error =
      std::max<long double>(std::abs(primal - optimum), std::abs(dual - optimum) - rounding * size);
  for (Index i = 0; i < a.size(); ++i) {
    for (Index j = 0; j < b.size(); ++j) {
      const double doubt = rounding * (std::abs(u[i]) + std::abs(v[j]));
      error = std::max(error, u[i] + v[j] - doubt - cost(i, j));
    }
  }
  return static_cast<double>(error);
}

}  // namespace bayescheck

#pragma once

// What code under test is given, and what it answers. These are the requests and replies of the
// line protocol, as plain matrices. A set of points has one point in each column.

#include <bayescheck/core/types.hpp>

#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

namespace bayescheck {

/// The function g of a problem, which is applied to each component.
enum class Link : std::uint8_t { identity, tanh };

inline Vector apply_link(Link link, const Vector& x) {
  return link == Link::tanh ? Vector(x.array().tanh()) : x;
}

inline Vector link_slopes(Link link, const Vector& x) {
  return link == Link::tanh ? Vector(x.array().cosh().square().inverse()) : Vector::Ones(x.size());
}

/// The prior is N(mean, cov), and y = H·g(x) + N(0, R). The answer is each start after `steps`
/// steps, independently.
struct SamplerProblem {
  Vector mean;
  Matrix cov, H, R;
  Vector y;
  Link link = Link::identity;
  double beta = 0.8;
  Index steps = 6;
  std::uint32_t seed = 0;
  Matrix starts{};
};

/// x' = F·g(x) + N(0, Q), and then y = H·g(x') + N(0, R). A missing y is NaN.
struct FilterStep {
  Matrix F, Q, H, R;
  Vector y;
};

struct FilterProblem {
  Vector mean;
  Matrix cov;
  Link link = Link::identity;
  std::vector<FilterStep> steps{};
};

/// One entry for each step. The log-likelihood and the smoother's results are optional.
struct FilterAnswer {
  std::vector<Vector> means{};
  std::vector<Matrix> covs{};
  std::optional<double> loglik{};
  std::vector<Vector> smoothed_means{};
  std::vector<Matrix> smoothed_covs{};
};

/// The gain comes from the members' sample covariance, over N − 1, and the given R. The answer is
/// the updated members.
struct AnalysisProblem {
  Matrix members, H, R;
  Vector y;
  std::uint32_t seed = 0;
};

/// The answer is W_p, and not its p-th power.
struct DistanceProblem {
  struct Side {
    Matrix points;
    Vector weights;  ///< they sum to 1
  };
  double p;
  Side a, b;
};

using Problem = std::variant<SamplerProblem, FilterProblem, AnalysisProblem, DistanceProblem>;

}  // namespace bayescheck

#include <bayescheck/check/engine/movement.hpp>
#include <bayescheck/core/dense.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace bayescheck::judging {
namespace {

constexpr double negligible = 1e-9;  // of the largest variance

Eigensystem second_moments(const Matrix& points) {
  return symmetric_eigensystem(product(points, Matrix(points.transpose())) / points.cols());
}

// The mobilities along the principal directions, rising. They leave out any direction in which the
// starts themselves do not vary, as on a simplex.
Vector mobilities(const Transitions& transitions) {
  const auto& [starts, ends] = transitions;
  const Eigen::ArrayXd spread = variances(starts);
  const Vector scales = (spread > 0).select(spread.rsqrt(), 0);
  const auto [values, vectors] =
      second_moments(scales.asDiagonal() * (starts.colwise() - starts.rowwise().mean().eval()));
  const Index rank = (values.array() > negligible * values.maxCoeff()).count();
  if (rank == 0) return scalar(1);
  const Matrix whitener = values.tail(rank).cwiseSqrt().cwiseInverse().asDiagonal() *
                          vectors.rightCols(rank).transpose() * scales.asDiagonal();
  return second_moments(product(whitener, ends - starts)).values / 2;
}

}  // namespace

Eigen::ArrayXd variances(const Matrix& points) {
  const Vector mean = points.rowwise().mean();
  return (points.colwise() - mean).array().square().rowwise().mean();
}

double mobility(const Transitions& transitions) {
  const Eigen::ArrayXd spread = variances(transitions.starts);
  const Eigen::ArrayXd jumps =
      (transitions.ends - transitions.starts).array().square().rowwise().mean();
  return (spread > 0).select(jumps / spread / 2, 1).minCoeff();
}

Outcome stuck(const std::string& fault, Index draws) {
  if (draws < enough_to_be_stuck) {
    return {.note = fmt::format("{} in {} draws, which are too few to be sure", fault, draws),
            .inconclusive = true,
            .suspicious = true};
  }
  return {Finding{.check = fmt::format("the movement of {} states", draws),
                  .expected = not_a_number,
                  .observed = 0,
                  .diagnosis = "",
                  .fault = fault}};
}

Outcome judge_mobility(double mobility, Index draws) {
  if (mobility >= least_mobility) return {.note = fmt::format("{} draws", draws)};
  return {.note = fmt::format("the states barely move, by {} of an independent draw's mean square "
                              "jump, so a fault would not show",
                              to_text(std::max(mobility, 0.0), 2)),
          .inconclusive = true,
          .settled = draws > 2000 && mobility < least_mobility / 3};
}

Outcome judge_movement(const Transitions& transitions, double tolerance) {
  const Index draws = transitions.starts.cols();
  const Index dimension = transitions.starts.rows();
  const auto changed = changes(transitions, tolerance);
  const Eigen::Array<bool, Eigen::Dynamic, 1> still =
      !changed.rowwise().any() && variances(transitions.starts) > 0;
  if (still.all()) return stuck("the kernel never moves", draws);
  if (still.any()) {
    const Index first = std::find(still.begin(), still.end(), true) - still.begin();
    return stuck(fmt::format("the kernel never moves component {}", first + 1), draws);
  }
  double slowest = mobility(transitions);
  // Fewer moves could span too little by chance.
  if (dimension > 1 && changed.rowwise().count().minCoeff() >= 10 * dimension) {
    const Vector all = mobilities(transitions);
    const Index span = (all.array() > negligible * all.maxCoeff()).count();
    if (span < all.size()) {
      return stuck(fmt::format("the kernel moves in only {} of {} dimensions, as when components "
                               "share one random number",
                               span, all.size()),
                   draws);
    }
    slowest = std::min(slowest, 30 * all[0]);  // even good kernels are slow along a narrow ridge
  }
  return judge_mobility(slowest, draws);
}

}  // namespace bayescheck::judging

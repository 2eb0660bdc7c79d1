#include <bayescheck/check/certificate.hpp>
#include <bayescheck/check/comparison.hpp>
#include <bayescheck/check/ingredients.hpp>
#include <bayescheck/check/judges.hpp>
#include <bayescheck/check/known_faults/known_faults.hpp>
#include <bayescheck/check/ladder.hpp>
#include <bayescheck/core/text.hpp>

#include <fmt/format.h>

#include <cmath>

namespace bayescheck {
namespace {

using namespace judging;
using Side = DistanceProblem::Side;

constexpr Index large = 5000;

Side weighted(const Matrix& points, const Vector& weights) {
  return {points, weights / weights.sum()};
}

Side uniform(const Matrix& points) {
  return weighted(points, Vector::Ones(points.cols()));
}

Side random_side(Index dimension, Index size, Random& random) {
  return weighted(random_matrix(dimension, size, random),
                  random_matrix(size, 1, random).array() + 1.2);
}

// The gradient of a convex function, which is therefore the optimal map at p = 2 (Brenier).
Matrix stretch(const Matrix& points) {
  return (Matrix{{1.5, 0.6}, {0.6, 0.8}}.lazyProduct(points)).array() + points.array().cube() / 8 +
         0.5;
}

std::vector<Case> distance_cases(const JudgeOptions& options) {
  Random random(options.seed, "distance problems");
  std::vector<Case> cases;
  const auto add = [&](std::string feature, double p, Side a, Side b,
                       bool ill_conditioned = false) {
    cases.push_back(
        {std::move(feature), DistanceProblem{p, std::move(a), std::move(b)}, ill_conditioned});
  };
  const Side origin = uniform(scalar(0));
  const Side three = uniform(Matrix{{0, 1, 4}});
  const Side skewed = weighted(Matrix{{5, -1, 2}}, Vector{{5, 2, 1}});
  add("one point a side and p = 1", 1, origin, uniform(scalar(3)));
  add("p = 2", 2, origin, uniform(scalar(3)));
  add("several points", 2, three, uniform(Matrix{{-1, 2, 8}}));
  add("points in no order", 2, three, uniform(Matrix{{8, -1, 2}}));
  add("unequal sizes", 1, three, uniform(Matrix{{-1, 2}}));
  add("unequal weights", 1, weighted(Matrix{{0, 1}}, Vector{{1, 4}}), origin);
  add("weighted points in no order", 1, weighted(Matrix{{1, 0}}, Vector{{3, 1}}), origin);
  add("a split atom", 2, three, skewed);
  add("p = 3", 3, three, skewed);
  add("p = 1.5", 1.5, three, skewed);
  add("repeated points and a zero weight", 2, weighted(Matrix{{1, 9, 1, 0}}, Vector{{1, 0, 2, 1}}),
      skewed);
  add("equal measures in different orders", 1, skewed,
      {skewed.points.reverse(), skewed.weights.reverse()});
  const Side line_a = random_side(1, 40, random);
  const Side line_b = random_side(1, 55, random);
  add("55 points on a line", 2, line_a, line_b);

  const Side plane_a = random_side(2, 7, random);
  const Side plane_b = random_side(2, 5, random);
  add("one point a side in the plane", 2, uniform(Vector::Zero(2)), uniform(Vector{{3, 4}}));
  add("several points in the plane", 2, uniform(Matrix{{0, 2}, {0, 2}}),
      uniform(Matrix{{0, 3}, {2, 0}}));
  add("weighted points in the plane", 2, plane_a, plane_b);
  add("p = 1 in the plane", 1, plane_a, plane_b);
  add("p = 3 in the plane", 3, plane_a, plane_b);
  const Side cloud = random_side(5, 60, random);
  add("60 points in five dimensions", 2, cloud, random_side(5, 45, random));
  for (const double scale : overall_scales(options.tolerance)) {
    const auto scaled = [&](const Side& side) { return Side{scale * side.points, side.weights}; };
    add("a line in units of " + to_text(scale, 1), 2, scaled(three), scaled(skewed));
    add("a plane in units of " + to_text(scale, 1), 2, scaled(plane_a), scaled(plane_b));
  }

  const auto shifted = [](const Side& side, double by) {
    return Side{side.points.array() + by, side.weights};
  };
  const Side even = uniform(random_matrix(2, 8, random));
  add("a cloud and its shift by 1e-10, where ‖x‖² + ‖y‖² − 2x·y cancels", 2, even,
      shifted(even, 1e-10), true);
  add("points 1e8 from the origin, where ‖x‖² + ‖y‖² − 2x·y cancels", 2, shifted(three, 1e8),
      shifted(skewed, 1e8), true);
  add("a light, distant atom", 2, origin, {Matrix{{0, 1e12}}, Vector{{1, 1e-20}}}, true);

  const Side source =
      weighted(random.normal(2, large), random_matrix(large, 1, random).array() + 1.2);
  add("5,000 points a side", 2, source,
      {stretch(source.points).rowwise().reverse(), source.weights.reverse()});
  return cases;
}

// Constructed for the large problem, and otherwise proved by a certificate over all pairs.
double optimum(const DistanceProblem& problem) {
  const auto& [p, a, b] = problem;
  if (p == 2 && a.points.rows() == 2 && a.points.cols() == b.points.cols() &&
      a.weights == b.weights.reverse()) {
    const Matrix images = b.points.rowwise().reverse();
    if (images.isApprox(stretch(a.points), 1e-14)) {
      return std::sqrt((images - a.points).colwise().squaredNorm().dot(a.weights));
    }
  }
  const DiscreteMeasure mu(a.points, a.weights);
  const DiscreteMeasure nu(b.points, b.weights);
  const Transport transport = optimal_transport(mu, nu, {.p = p});
  if (certificate_error(transport, mu, nu, {.p = p}) > 2 * transport_gap) {
    throw BrokenSubject("the reference distance has no certificate");
  }
  return transport.distance;
}

Outcome run_case(const Distance& distance, const DistanceProblem& problem, double tolerance) {
  double observed = 0;
  try {
    observed = distance(problem);
  } catch (const TimedOut&) {
    if (problem.a.points.cols() < large) throw;
    throw Unsupported("it ran out of time");
  }
  const double expected = optimum(problem);
  const double scale = expected > 0 ? expected : problem.a.points.cwiseAbs().maxCoeff();
  auto finding =
      compare("the distance", scalar(observed), scalar(expected), scalar(scale), tolerance);
  if (!finding || !finding->diagnosis.empty()) return {.finding = finding};

  finding->diagnosis = known_distance_fault(
      problem, [&](double faulty) { return std::abs(faulty - observed) <= tolerance * faulty; });
  if (finding->diagnosis.empty() && observed > expected && observed < 1.5 * expected) {
    finding->diagnosis = fmt::format("It is {}% above the optimum, as when an iteration cap, a "
                                     "greedy rule or a regulariser leaves the plan unfinished.",
                                     to_text(100 * (observed / expected - 1), 2));
  }
  return {.finding = finding};
}

}  // namespace

Judgement judge_distance(const Distance& distance, const JudgeOptions& options) {
  return climb(
      distance_cases(options), options,
      [&](const Case& which, Allowance& given) {
        return run_case(distance, problem_of<DistanceProblem>(which), given.tolerance);
      },
      [&] { return excludes_relative_error(options.tolerance); });
}

}  // namespace bayescheck

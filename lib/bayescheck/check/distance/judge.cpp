#include "detail.hpp"
#include <bayescheck/check/oracles/certificate.hpp>

#include <fmt/format.h>

#include <cmath>

namespace bayescheck {
namespace {

using namespace judging;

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
  const double observed = distance(problem);
  const double expected = optimum(problem);
  const double scale = expected > 0 ? expected : problem.a.points.cwiseAbs().maxCoeff();
  auto finding =
      compare("the distance", scalar(observed), scalar(expected), scalar(scale), tolerance);
  if (!finding || !std::isfinite(observed)) return {.finding = finding};

  finding->diagnosis = known_distance_fault(
      problem, [&](double faulty) { return std::abs(faulty - observed) <= tolerance * faulty; });
  if (finding->diagnosis.empty() && observed > expected && observed < 1.5 * expected) {
    finding->diagnosis = fmt::format("It is {}% above the optimum, as when an iteration cap, a "
                                     "greedy rule or a regulariser leaves the plan unfinished.",
                                     to_text(100 * (observed / expected - 1), 2));
  }
  return {.finding = finding};
}

Fields reply_fields(double& distance) {
  return {{"distance", &distance}};
}

}  // namespace

Judgement judge_distance(const Distance& distance, const JudgeOptions& options) {
  const auto run = [&](Trial& trial) {
    return run_case(distance, problem_of<DistanceProblem>(trial.which), trial.tolerance);
  };
  return examine({distance_cases(options), fields_in<DistanceProblem>, run,
                  [&] { return excludes_relative_error(options.tolerance); }},
                 options);
}

Judge judging::distance_judge() {
  return {.name = "distance",
          .help = "A Wasserstein distance",
          .example = "-- python3 distance.py",
          .op = "distance",
          .problem = fields_in<DistanceProblem>,
          .run = [](const Program& program, const JudgeOptions& options) {
            return judge_distance(asking<DistanceProblem>(program, reply_fields), options);
          }};
}

}  // namespace bayescheck

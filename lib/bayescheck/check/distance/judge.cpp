#include "detail.hpp"
#include <bayescheck/check/oracles/certificate.hpp>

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
  if (certificate_error(transport, mu, nu, {.p = p}) > 2 * transport_gap ||
      marginal_error(transport.plan, mu, nu) > 1e-12) {
    throw BrokenSubject("the reference distance has no certificate");
  }
  return transport.distance;
}

Outcome run_case(const Distance& distance, Trial& trial) {
  auto problem = problem_of<DistanceProblem>(trial.which);
  problem.a.integers = problem.b.integers = has_tag(trial.which.tags, "integers");  // for a replay
  const double observed = distance(problem);
  const double expected = optimum(problem);
  const double scale = expected > 0 ? expected : problem.a.points.cwiseAbs().maxCoeff();
  trial.digits.add(scalar(observed));
  const auto finding =
      compare("the distance", scalar(observed), scalar(expected), scalar(scale), trial.tolerance);
  if (!finding || !std::isfinite(observed)) return outcome_of(finding);
  trial.digits.excuse(*finding);
  return Fail{
      *finding, [=, &distance, &trial](Finding& wrong, Inquiry& inquiry) {
        if (expected > 0) {
          wrong.diagnosis = "It is " + describe_ratio(observed / expected) + ".";
        }
        wrong.fault = known_distance_fault(distance, observed, trial.tolerance, inquiry);
        if (wrong.fault.empty() && problem.a.integers) {
          add_sentence(wrong, "Does the plan or a cost take the integer type of the points?");
        } else if (wrong.fault.empty() && observed > expected && observed < 1.5 * expected) {
          add_sentence(wrong, "An iteration cap, a greedy rule or a regulariser can leave a "
                              "plan above the optimum.");
        }
      }};
}

Examination examination(const Distance& subject, const JudgeOptions& options) {
  const Distance distance = guarded(subject);
  return {distance_cases(options), fields_in<DistanceProblem>,
          [=](Trial& trial) { return run_case(distance, trial); }};
}

Fields reply_fields(double& distance) {
  return {{"distance", &distance}};
}

}  // namespace

Judgement judge_distance(const Distance& distance, const JudgeOptions& options) {
  return examine(examination(distance, options), options);
}

Judge judging::distance_judge() {
  return {.name = "distance",
          .help = "A Wasserstein distance",
          .example = "-- python3 distance.py",
          .op = "distance",
          .problem = fields_in<DistanceProblem>,
          .examination = [](const Program& program, const JudgeOptions& options) {
            return examination(asking<DistanceProblem>(program, reply_fields), options);
          }};
}

}  // namespace bayescheck

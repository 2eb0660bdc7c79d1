// Where one answer first departs from another, and in what way.

#include "detail.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace bayescheck::judging {

FilterAnswer aligned(FilterAnswer answer, const FilterAnswer& other, const Angles& angles) {
  for (const auto list : {&FilterAnswer::means, &FilterAnswer::smoothed_means}) {
    for (std::size_t t = 0; t < std::min((answer.*list).size(), (other.*list).size()); ++t) {
      Vector& mean = (answer.*list)[t];
      const Vector& near = (other.*list)[t];
      for (Index i = 0; i < std::ssize(angles.state) && mean.size() == near.size(); ++i) {
        if (angles.state[i]) mean[i] = near[i] + wrapped(mean[i] - near[i]);
      }
    }
  }
  return answer;
}

std::optional<Mismatch> first_mismatch(const FilterAnswer& answer, const FilterAnswer& expected,
                                       const FilterProblem& problem, double tolerance) {
  const FilterAnswer observed = aligned(answer, expected, problem.angles);
  // An exact datum leaves a variance of 0, of which no error is a small share.
  const FilterStep& first = problem.steps[0];
  const Matrix least = (problem.cov + first.Q) * (first.R.diagonal().minCoeff() == 0 ? 1e-6 : 0);
  const std::size_t steps = expected.means.size();
  std::optional<Mismatch> found;
  const auto check_states = [&](Stage stage, auto means, auto covs) {
    const bool smoothed = stage == Stage::smoothed;
    const char* kind = smoothed ? "smoothed " : "";
    for (std::size_t k = 0; k < (expected.*means).size(); ++k) {
      const std::size_t t = smoothed ? steps - 1 - k : k;
      const auto check = [&](bool of_mean, auto list, const Matrix& scales) {
        const char* name = of_mean ? "mean" : "covariance";
        if (smoothed && (observed.*list).empty()) return;
        if ((observed.*list).size() != steps) {
          throw WrongAnswer(fmt::format("there must be {} {}{}s, but there are {}", steps, kind,
                                        name, (observed.*list).size()));
        }
        const auto finding = compare(fmt::format("the {}{} at step {}", kind, name, t + 1),
                                     (observed.*list)[t], (expected.*list)[t], scales, tolerance);
        if (finding && !found) found = {*finding, stage, t, of_mean};
      };
      if ((expected.*means)[t].size() == 0 || (expected.*covs).empty()) continue;
      check(true, means, mean_scales((expected.*means)[t], (expected.*covs)[t] + least));
      check(false, covs, covariance_scales((expected.*covs)[t] + least));
    }
  };
  check_states(Stage::filtered, &FilterAnswer::means, &FilterAnswer::covs);
  if (observed.loglik && expected.loglik && !found) {
    const double scale = std::abs(*expected.loglik) + static_cast<double>(steps);
    const auto finding = compare("the log-likelihood", scalar(*observed.loglik),
                                 scalar(*expected.loglik), scalar(scale), tolerance);
    if (finding) found = {*finding, Stage::loglik, steps - 1, false};
  }
  check_states(Stage::smoothed, &FilterAnswer::smoothed_means, &FilterAnswer::smoothed_covs);
  return found;
}

std::string what_goes_wrong(const Mismatch& mismatch, const FilterProblem& problem,
                            const FilterAnswer& observed, const FilterAnswer& expected,
                            double tolerance) {
  const auto& [finding, stage, t, of_mean] = mismatch;
  if (stage == Stage::loglik) {
    const double gap = finding.observed - finding.expected;
    return fmt::format("Every mean and covariance is right, but the log-likelihood is {} too {}.",
                       to_text(std::abs(gap), 4), gap > 0 ? "high" : "low");
  }
  const bool smoothed = stage == Stage::smoothed;
  const auto means = smoothed ? &FilterAnswer::smoothed_means : &FilterAnswer::means;
  const auto covs = smoothed ? &FilterAnswer::smoothed_covs : &FilterAnswer::covs;
  const Vector& y = problem.steps[t].y;
  const Matrix& right = (expected.*covs)[t];
  const auto covariance_is = [&](const Matrix& other) {
    return !compare("", (observed.*covs)[t], other, covariance_scales(right), tolerance);
  };
  std::string text =
      fmt::format("{} wrong output is the {} at step {}{}. ",
                  smoothed ? "The filter is right. Going back, the smoother's first" : "The first",
                  of_mean ? "mean" : "covariance", t + 1,
                  !y.hasNaN()          ? ""
                  : present(y).empty() ? ", which has no data"
                                       : ", where some data are missing");
  if (of_mean) {
    text += describe_mean_error((observed.*means)[t], (expected.*means)[t], right);
    if ((observed.*covs).empty()) return text;
    if (covariance_is(right)) return text + " The covariance there is right.";
    text += " The covariance there is wrong too. ";
  }
  text += describe_covariance_error((observed.*covs)[t], right, tolerance);
  if (!smoothed && covariance_is(t > 0 ? observed.covs[t - 1] : problem.cov)) {
    text += " It has not changed in this step.";
  }
  return text;
}

}  // namespace bayescheck::judging

// The gradient, against central differences of log p over ever smaller steps.

#include "detail/subject.hpp"
#include <bayescheck/check/engine/rounding.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace bayescheck::judging::density {
namespace {

// The derivative along one coordinate, at one replicate.
struct Slope {
  Index replicate, coordinate;
  double claimed;
  double scale;  // the sd of the draws near there
  bool agrees = false;
  std::vector<double> differences{};
  double measured = not_a_number;  // the difference that is best known
  double doubt = infinity;         // its error, by its neighbours and its rounding
  double nearest = infinity;       // the least gap of any difference from the claim

  void add(double difference, double rounding, double tolerance) {
    const double gap = std::abs(difference - claimed);
    agrees = gap <= tolerance * (std::abs(claimed) + 1 / scale);
    nearest = std::fmin(nearest, gap);
    differences.push_back(difference);
    if (differences.size() < 3) return;
    const auto last = differences.rbegin();
    const double error = std::abs(last[0] - last[1]) + std::abs(last[1] - last[2]) + rounding;
    if (error < doubt) std::tie(measured, doubt) = std::pair(last[1], error);
  }

  // Near a kink, or in noise, some differences agree with each other; but others come nearer.
  [[nodiscard]] bool is_wrong() const {
    const double gap = std::abs(measured - claimed);
    return !agrees && gap > 5 * doubt && nearest > gap / 2;
  }
};

std::vector<Slope> claimed_slopes(Subject& subject, const Vector& logp, Random& random) {
  const Matrix gradients =
      subject.layout().table(guarded(subject.requests.gradients)(), logp.size(), "the gradient");
  std::vector<Slope> slopes;
  for (Index j = 0; j < logp.size(); ++j) {
    for (Index k = 0; k < std::ssize(subject.coordinates); ++k) {
      const Coordinate& c = subject.coordinates[k];
      const auto place = c.place_of(subject.replicates(c.row, j), random);
      if (c.is_discrete() || !place || !std::isfinite(logp[j])) continue;
      double claimed = gradients(c.row, j);
      for (const auto& follower : c.followers)
        claimed += follower.factor * gradients(follower.row, j);
      slopes.push_back({j, k, claimed, std::exp(place->log_slope)});
    }
  }
  return slopes;
}

void take_differences(Subject& subject, std::vector<Slope>& slopes, double share, double tolerance,
                      bool has_floats) {
  Points points;
  std::vector<std::pair<Slope*, double>> spans;
  for (Slope& slope : slopes) {
    const Coordinate& c = subject.coordinates[slope.coordinate];
    const double x = subject.replicates(c.row, slope.replicate);
    // A power of 2 is added without rounding, in floats too.
    const double step = std::exp2(std::round(std::log2(share * slope.scale)));
    if (slope.agrees || step < (has_floats ? 1e-5 : 1e-13) * std::abs(x)) continue;
    subject.move(points, slope.replicate, c, x + step);
    subject.move(points, slope.replicate, c, x - step);
    spans.emplace_back(&slope, 2 * step);
  }
  const Vector values = subject.evaluate(Function::logp, points);
  for (Index k = 0; const auto& [slope, span] : spans) {
    const double rounding = (has_floats ? 1e-7 : 1e-15) * std::abs(values[k]);
    slope->add((values[k] - values[k + 1]) / span, rounding / span, tolerance);
    k += 2;
  }
}

}  // namespace

Outcome compare_gradient(Subject& subject, Trial& trial) {
  const Index count = subject.coordinates.size() <= 16 ? 256 : 64;
  const Vector logp = subject.evaluate(Function::logp, subject.simulate(trial.random, count));
  if (auto fail = subject.flaw_in(Function::logp, logp)) return *fail;
  const bool has_floats = subject.has_floats || are_floats(logp);
  const double tolerance = std::max(trial.tolerance, has_floats ? 1e-2 : 1e-4);
  std::vector<Slope> slopes = claimed_slopes(subject, logp, trial.random);
  if (slopes.empty()) return Pass{.note = "no parameter is continuous"};
  for (int level = 2; level <= 16; ++level) {
    if (!trial.budget.stopped().empty()) throw OutOfBudget(trial.budget.stopped());
    take_differences(subject, slopes, std::pow(4, -level), tolerance, has_floats);
  }

  Eigen::ArrayXi asked = Eigen::ArrayXi::Zero(std::ssize(subject.coordinates));
  Eigen::ArrayXi agreed = asked;
  const Slope* wrong = nullptr;
  for (const Slope& slope : slopes) {
    ++asked[slope.coordinate];
    agreed[slope.coordinate] += slope.agrees ? 1 : 0;
    if (!slope.is_wrong() && std::isfinite(slope.claimed)) continue;
    const std::string& name = subject.name(subject.coordinates[slope.coordinate]);
    if (std::exchange(wrong, &slope) == nullptr) continue;  // one may lie on a kink, by chance
    const Index row = subject.coordinates[slope.coordinate].row;
    const Finding finding{
        "the derivative in " + name, slope.measured, slope.claimed,
        fmt::format("The gradient does not agree with differences of logp, as at {} = {}.", name,
                    to_text(subject.replicates(row, slope.replicate), 6))};
    subject.excuse_rounding(finding);
    return Fail{finding};
  }
  Index weakest = 0;
  if (wrong != nullptr || (2 * agreed - asked).minCoeff(&weakest) < 0) {
    return Undecided{fmt::format(
        "differences of logp neither confirm nor refute the derivative in {}. Another --seed, more "
        "precision in logp, or a wider --tolerance may settle it",
        subject.name(subject.coordinates[wrong != nullptr ? wrong->coordinate : weakest]))};
  }
  return Pass{.note = fmt::format("{} of {} derivatives confirmed, and none refuted", agreed.sum(),
                                  asked.sum()),
              .excludes = fmt::format("a gradient that is off by {}% at most points",
                                      to_text(100 * tolerance, 2))};
}

}  // namespace bayescheck::judging::density

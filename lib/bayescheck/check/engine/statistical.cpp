#include <bayescheck/check/engine/statistical.hpp>

#include <algorithm>
#include <cmath>

namespace bayescheck::judging {
namespace {

// The sizes 416 and 928 are just enough to exclude half an sd, with one sample and with two.
constexpr double growth = 2.25;
constexpr Index usual_share = 125'000;
constexpr double suspicion = 0.01;

// Would the tests fail at the level `suspicion`? A test at the level ℓ with the load L has a
// p-value near ℓ^(L²).
bool nearly_fail(const std::vector<TestResult>& tests, double level) {
  return std::ranges::any_of(tests, [&](const TestResult& test) {
    return test.level > 0 &&
           std::pow(test.level, square(test.load())) < suspicion * test.level / level;
  });
}

}  // namespace

Sequence::Sequence(std::unique_ptr<Experiment> experiment, const Trial& trial, Budget& budget,
                   Index draws, Index cases)
    : experiment_(std::move(experiment)),
      budget_(budget),
      ordinary_(is_ordinary(trial.which.tags)),
      share_(draws / cases / experiment_->cost.draws),
      thorough_(ordinary_ ? draws / 12 / experiment_->cost.draws : 0) {
  const Experiment& plan = *experiment_;
  const Index most = std::min({plan.most, draws / std::min<Index>(cases, 2) / plan.cost.draws,
                               std::max(2 * draws / plan.numbers, 2 * plan.enough)});
  const Index enough = plan.enough * std::max(usual_share, draws / cases) / usual_share;
  for (int k = 0;; ++k) {
    const Index size = 16 * static_cast<Index>(std::ceil(std::pow(growth, k)));
    if (size < plan.first) continue;
    if (size > most && !sizes_.empty()) break;
    if (planned_ < enough && size <= share_) planned_ = size;
    sizes_.insert(sizes_.begin(), size);
  }
  level_ = trial.level / static_cast<double>(sizes_.size());
}

Outcome Sequence::look() {
  const Index more = sizes_.back() - units_;
  budget_.spend(more, experiment_->cost, [&](Index units) { experiment_->draw(units); });
  work_ += static_cast<double>(more) * experiment_->cost.work;
  units_ = sizes_.back();
  sizes_.pop_back();
  const std::vector<TestResult> tests = experiment_->tests(level_);
  Outcome outcome = experiment_->assess(tests);
  need_ = outcome.suspicious || nearly_fail(tests, level_) ? Need::suspicion
          : outcome.settled                                ? Need::none
          : ordinary_ && lacks_evidence(outcome)           ? Need::evidence
                                                           : Need::power;
  return outcome;
}

Need Sequence::need() const {
  if (sizes_.empty() || (sizes_.back() - units_) * experiment_->cost.draws > budget_.draws_left()) {
    return Need::none;
  }
  if (need_ == Need::evidence && sizes_.back() > share_) return Need::none;
  return need_ == Need::power && sizes_.back() > planned_ ? Need::none : need_;
}

void Sequence::match(Index numbers) {
  const auto units =
      static_cast<Index>(2 * growth * static_cast<double>(numbers)) / experiment_->numbers;
  if (units <= thorough_) planned_ = std::max(planned_, units);
}

void Sequence::be_thorough() {
  planned_ = std::max(planned_, thorough_);
}

std::optional<TestResult> worst_failure(const std::vector<TestResult>& tests) {
  const auto worst = std::ranges::max_element(tests, {}, &TestResult::load);
  return worst == tests.end() || worst->passed() ? std::nullopt : std::optional(*worst);
}

Excluded excluded_by(const std::vector<TestResult>& tests) {
  Excluded excluded;
  for (const TestResult& test : tests) {
    if (test.moment == Moment::mean) excluded.mean = std::max(excluded.mean, test.detectable);
    if (test.moment != Moment::variance) continue;
    excluded.variance = std::max(excluded.variance, test.detectable);
    excluded.spread = std::min(excluded.spread, test.detectable);
  }
  return excluded;
}

}  // namespace bayescheck::judging

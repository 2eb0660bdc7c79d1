#include <bayescheck/check/engine/statistical.hpp>
#include <bayescheck/core/text.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace bayescheck::judging {
namespace {

constexpr double least_mobility = 0.03;

Eigen::ArrayXd variances(const Matrix& points) {
  const Vector mean = points.rowwise().mean();
  return (points.colwise() - mean).array().square().rowwise().mean();
}

}  // namespace

std::optional<TestResult> worst_failure(const std::vector<TestResult>& tests) {
  const auto worst = std::ranges::max_element(tests, {}, &TestResult::load);
  return worst == tests.end() || worst->passed() ? std::nullopt : std::optional(*worst);
}

Sequence test_in_batches(double level, Index most_draws, Index enough,
                         const std::function<void(Index)>& draw,
                         const std::function<std::vector<TestResult>(double)>& tests) {
  constexpr std::array divisors{128, 32, 8, 3, 1};
  constexpr int last_certain = 8;
  constexpr double suspicion = 0.1;
  Sequence sequence;
  for (const int divisor : divisors) {
    const Index total = std::max<Index>(most_draws / divisor, 2);
    const bool certain = divisor >= last_certain || sequence.draws < enough;
    if (!certain && !worst_failure(tests(suspicion))) break;
    draw(total - sequence.draws);
    sequence.draws = total;
    std::vector<TestResult> results = tests(level / divisors.size());
    if ((sequence.failure = worst_failure(results))) break;
    if (certain) sequence.guaranteed = std::move(results);
  }
  return sequence;
}

double largest_detectable(const std::vector<TestResult>& tests, Moment moment) {
  double largest = 0;
  for (const TestResult& test : tests) {
    if (test.moment == moment) largest = std::max(largest, test.detectable);
  }
  return largest;
}

void Excluded::add(const std::vector<TestResult>& tests) {
  mean_ = std::max(mean_, largest_detectable(tests, Moment::mean));
  variance_ = std::max(variance_, largest_detectable(tests, Moment::variance));
}

std::optional<std::string> Excluded::text() const {
  if (!(mean_ < 1)) return std::nullopt;
  if (mean_ == 0) return "the faults that these tests look for";
  return fmt::format("a mean that is off by {} sd or a variance that is off by {}% in the moved "
                     "states (with probability about {})",
                     to_text(mean_, 2), to_text(100 * variance_, 3), stated_power);
}

double mobility(const Transitions& transitions) {
  const Eigen::ArrayXd spread = variances(transitions.starts);
  const Eigen::ArrayXd jumps =
      (transitions.ends - transitions.starts).array().square().rowwise().mean();
  return (spread > 0).select(jumps / spread / 2, 1).minCoeff();
}

Outcome judge_movement(const Transitions& transitions, double tolerance, bool should_mix) {
  const Index draws = transitions.starts.cols();
  const Eigen::Array<bool, Eigen::Dynamic, 1> stuck =
      !changes(transitions, tolerance).rowwise().any() && variances(transitions.starts) > 0;
  if (stuck.any() && draws >= 1000 && (stuck.all() || should_mix)) {
    const Index first = std::find(stuck.begin(), stuck.end(), true) - stuck.begin();
    const std::string fault = stuck.all()
                                  ? "the kernel never moves"
                                  : fmt::format("the kernel never moves component {}", first);
    return {.finding = Finding{fmt::format("the movement of {} states", draws), not_a_number, 0,
                               name_faults({fault})}};
  }
  if (const double moved = mobility(transitions); should_mix && moved < least_mobility) {
    return {.note = fmt::format("the states barely move, by {} of an independent draw's mean "
                                "square jump, so a fault would not show",
                                to_text(moved, 2)),
            .inconclusive = true};
  }
  return {.note = fmt::format("{} draws", draws)};
}

}  // namespace bayescheck::judging

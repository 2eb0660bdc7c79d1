#include <bayescheck/check/batches.hpp>

#include <algorithm>
#include <array>

namespace bayescheck::judging {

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

}  // namespace bayescheck::judging

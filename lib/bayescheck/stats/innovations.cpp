#include <bayescheck/core/text.hpp>
#include <bayescheck/stats/exact_tests.hpp>
#include <bayescheck/stats/innovations.hpp>

#include <fmt/format.h>

namespace bayescheck {

InnovationFit test_innovations(const kalman::Filtered& filtered, double level) {
  std::vector<double> numbers;
  std::vector<double> lagged{0};
  for (std::size_t t = 0; t < filtered.steps.size(); ++t) {
    const Vector& now = filtered.steps[t].white_innovation;
    numbers.insert(numbers.end(), now.begin(), now.end());
    if (t > 0 && filtered.steps[t - 1].white_innovation.size() == now.size()) {
      lagged.push_back(now.dot(filtered.steps[t - 1].white_innovation));
    }
  }
  const Vector white = Vector::Map(numbers.data(), std::ssize(numbers));
  if (numbers.empty()) return {white, true, "there are no data, so the model is not tested"};

  const auto moments = test_gaussian(white.transpose(), Gaussian(0, 1), 2 * level / 3);
  const TestResult& mean = moments[0];
  const TestResult& variance = moments[1];
  const std::string mean_square = fmt::format(
      "their mean square is {}, where the model allows {} to {}", to_text(variance.observed, 4),
      to_text(variance.lowest, 3), to_text(variance.highest, 3));
  const auto misfit = [&](const std::string& why) {
    return InnovationFit{white, false, "the innovations do not fit the model: " + why};
  };
  if (!variance.passed()) return misfit(mean_square);
  if (!mean.passed()) return misfit("their mean is " + to_text(mean.observed, 3) + " sd");
  if (!test_symmetry(Vector::Map(lagged.data(), std::ssize(lagged)), level / 3).passed()) {
    return misfit("they are correlated from step to step");
  }
  return {white, true, "the innovations fit the model: " + mean_square};
}

}  // namespace bayescheck

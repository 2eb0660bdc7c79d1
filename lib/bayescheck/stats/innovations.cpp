#include <bayescheck/core/text.hpp>
#include <bayescheck/stats/detail/distributions.hpp>
#include <bayescheck/stats/innovations.hpp>

#include <fmt/format.h>

#include <cmath>

namespace bayescheck {

void InnovationTest::add(const Eigen::Ref<const Vector>& white) {
  if (previous_.size() == 0) previous_.setZero(white.size());
  double lagged = 0;
  for (Index i = 0; i < white.size(); ++i) {
    if (std::isnan(white[i])) continue;
    ++count_;
    sum_ += white[i];
    squares_ += square(white[i]);
    lagged += white[i] * previous_[i];
    previous_[i] = white[i];
  }
  lagged_ += lagged;
  lagged_squares_ += square(lagged);
}

InnovationFit InnovationTest::fit(double level) const {
  if (count_ == 0) return {true, "there are no data, so the model is not tested"};
  const auto [lowest, highest] = chi_squared_interval(count_, level / 6);
  const std::string mean_square = fmt::format(
      "their mean square is {}, where the model allows {} to {}", to_text(squares_ / count_, 4),
      to_text(lowest / count_, 3), to_text(highest / count_, 3));
  const auto misfit = [&](const std::string& why) {
    return InnovationFit{false, "the innovations do not fit the model: " + why};
  };
  if (!(squares_ >= lowest && squares_ <= highest)) return misfit(mean_square);
  if (std::abs(sum_) > normal_upper_quantile(level / 6) * std::sqrt(count_)) {
    return misfit("their mean is " + to_text(sum_ / count_, 3) + " sd");
  }
  if (std::abs(lagged_) > hoeffding_limit(level / 3) * std::sqrt(lagged_squares_)) {
    return misfit("they are correlated from step to step");
  }
  return {true, "the innovations fit the model: " + mean_square};
}

}  // namespace bayescheck

#pragma once

#include <bayescheck/core/types.hpp>

#include <string>

namespace bayescheck {

struct InnovationFit {
  bool fits;
  std::string text;  ///< the verdict, and the test that decides it
};

/// Under the model, a filter's whitened innovations are independent and standard normal.
class InnovationTest {
 public:
  /// Those of the next step, with NaN for a missing component.
  void add(const Eigen::Ref<const Vector>& white);

  /// The verdict so far. Their mean, variance and correlation from step to step share `level`.
  [[nodiscard]] InnovationFit fit(double level) const;

 private:
  Vector previous_;  // each component's latest
  double count_ = 0, sum_ = 0, squares_ = 0, lagged_ = 0, lagged_squares_ = 0;
};

}  // namespace bayescheck

#pragma once

#include <bayescheck/filter/kalman.hpp>

#include <string>

namespace bayescheck {

/// Under the model, a filter's whitened innovations are independent and standard normal.
struct InnovationFit {
  Vector white;  ///< those of all steps, in order
  bool fits;
  std::string text;  ///< the verdict, and the test that decides it
};

/// Their mean, their variance and their correlation from step to step share `level`.
InnovationFit test_innovations(const kalman::Filtered& filtered, double level);

}  // namespace bayescheck

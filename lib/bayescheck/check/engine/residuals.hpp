#pragma once

// A hyperparameter is not in the likelihood, and under a vague prior its rank hardly moves. But its
// residual does, from its linear regression on the other parameters in draws from the prior.

#include <bayescheck/check/engine/layout.hpp>

namespace bayescheck::judging {

class Residuals {
 public:
  /// Adds a row to the layout for each parameter. Among many, a list's mean stands for the list.
  explicit Residuals(Layout& layout, const std::string& prefix = "");

  /// Until then every residual is 0. So is one that is only rounding, as in a simplex, or that
  /// differs little from its parameter.
  void fit(const Matrix& prior_draws, double rounding);

  /// A table of the reported rows, with the residuals below.
  [[nodiscard]] Matrix appended_to(const Matrix& table) const;

 private:
  [[nodiscard]] Matrix means_of_parts(const Matrix& table) const;

  std::vector<Part> parts_;
  Vector centre_;
  Matrix weights_;
};

}  // namespace bayescheck::judging

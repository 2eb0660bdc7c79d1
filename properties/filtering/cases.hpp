#pragma once

// Random filtering problems, shared by the claims about each filter.

#include "properties/common.hpp"
#include "properties/subjects.hpp"
#include <bayescheck/check/oracles/joint_gaussian.hpp>
#include <bayescheck/filter/grid.hpp>
#include <bayescheck/suite/claim.hpp>

namespace bayescheck {

/// These problems have entries near 1 and condition numbers up to about 1e5.
inline constexpr Tolerance filter_rounding = relative(1e-9) + absolute(1e-10);

inline constexpr grid::Grid wide_grid{.lowest = -20, .highest = 20, .points = 401};

// x ↦ x + bend·cos x, plus noise.
inline Model bent(double bend, double variance) {
  return Model::on_line([=](double x) { return x + bend * std::cos(x); }, variance,
                        [=](double x) { return 1 - bend * std::sin(x); });
}

inline Matrix draw_covariance(const std::string& name, Index size, bool may_be_singular = false) {
  if (!may_be_singular || draw(name + " is singular", gen::integer(0, 1)) == 0) {
    return draw(name, gen::covariance(size, gen::log_uniform(0.5, 2)));
  }
  const Matrix root = draw("√" + name, gen::matrix(size, size - 1, gen::real(-1, 1)));
  return root * root.transpose();
}

/// Every matrix changes at each step, and some data are missing.
inline FilterProblem draw_filter_problem(bool may_be_singular) {
  const Index n = draw("states", gen::integer(1, 3));
  FilterProblem problem{.mean = draw("m", gen::vector(n, gen::real(-2, 2))),
                        .cov = draw_covariance("P", n, may_be_singular)};
  for (Index steps = draw("steps", gen::integer(1, 5)); steps > 0; --steps) {
    const Index m = draw("data", gen::integer(1, 3));
    FilterStep step{.F = draw("F", gen::matrix(n, n, gen::real(-1, 1))),
                    .Q = draw_covariance("Q", n, may_be_singular),
                    .H = draw("H", gen::matrix(m, n, gen::real(-2, 2))),
                    .R = draw_covariance("R", m),
                    .y = draw("y, missing where above 3", gen::vector(m, gen::real(-3, 5)))};
    step.y = (step.y.array() > 3).select(not_a_number, step.y);
    problem.steps.push_back(step);
  }

  return problem;
}

inline void expect_same_answer(const FilterAnswer& observed, const FilterAnswer& predicted) {
  for (std::size_t t = 0; t < predicted.means.size(); ++t) {
    expect_close("mean", observed.means.at(t), predicted.means[t], filter_rounding);
    expect_close("covariance", observed.covs.at(t), predicted.covs[t], filter_rounding);
    if (observed.smoothed_means.empty()) continue;
    expect_close("smoothed mean", observed.smoothed_means.at(t), predicted.smoothed_means.at(t),
                 filter_rounding);
    expect_close("smoothed covariance", observed.smoothed_covs.at(t), predicted.smoothed_covs.at(t),
                 filter_rounding);
  }
  expect_close("log-likelihood", observed.loglik.value(), predicted.loglik.value(),
               filter_rounding);
}

}  // namespace bayescheck

#pragma once

#include <bayescheck/core/detail/require.hpp>

#include <string>
#include <tuple>

namespace bayescheck {

/// The mean, F, H, cov and Q of a linear model must be finite, and fit the sizes of mean and R.
template <typename Model>
void require_model_shapes(const Require& require, const Model& m) {
  const Index n = m.mean.size();
  require.finite("mean", m.mean);
  for (const auto& [name, matrix, rows] :
       {std::tuple("F", &m.F, n), {"H", &m.H, m.R.rows()}, {"cov", &m.cov, n}, {"Q", &m.Q, n}}) {
    require.size(std::string("the number of rows of ") + name, matrix->rows(), rows);
    require.size(std::string("the number of columns of ") + name, matrix->cols(), n);
    require.finite(name, *matrix);
  }
}

}  // namespace bayescheck

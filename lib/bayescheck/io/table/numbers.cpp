// The numbers of the columns that have a role, each checked for what its role demands.

#include <bayescheck/core/text.hpp>
#include <bayescheck/io/table/roles.hpp>

#include <algorithm>
#include <cmath>

namespace bayescheck::table {

// Whole rows, in which the given columns meet the demand.
Matrix Roles::block(const Columns& columns, Demand demand, Index first) const {
  constexpr std::array demands{"a finite number", "a finite number or a gap",
                               "a weight of 0 or more", "a finite number or -inf", "positive"};
  const Matrix cells = table.cells.read(first * table.stride(), table.stride(),
                                        std::min(table.block_rows(), table.rows() - first));
  const bool all_finite = std::isfinite(cells.sum());
  for (const std::size_t k : columns) {
    const Column& column = table.columns[k];
    if (!column.text.empty()) {
      refuse(table.at(column.text_place, k), "\"{}\" is not a number", column.text);
    }
    if (demand == Demand::finite && all_finite) continue;
    for (const auto& row : cells.colwise()) {
      const double x = row[static_cast<Index>(k)];
      const std::array allowed{std::isfinite(x), !std::isinf(x), x >= 0 && x < infinity,
                               x < infinity, x > 0 && x < infinity};
      if (const auto d = static_cast<std::size_t>(demand); !allowed[d]) {
        refuse(table.at(std::abs(row.tail(1)[0]), k), "must be {}, but is {}", demands[d],
               std::isnan(x) ? "missing or NaN" : to_text(x));
      }
    }
  }
  return cells;
}

Matrix Roles::numbers(const Columns& columns, Demand demand) const {
  Matrix result(columns.size(), table.rows());
  for (Index first = 0; first < table.rows(); first += table.block_rows()) {
    const Matrix cells = block(columns, demand, first);
    result.middleCols(first, cells.cols()) = cells(columns, Eigen::indexing::all);
  }
  return result;
}

Spool Roles::series() {
  // A row of empty cells is no step if a real one would have its date or its index.
  const bool has_index =
      !unused([](const Column& c) { return c.numbers > 0 || !c.text.empty(); }).empty();
  Columns all = coordinates;
  all.insert(all.end(), controls.begin(), controls.end());
  Spool steps;
  for (Index first = 0; first < table.rows(); first += table.block_rows()) {
    const Matrix cells = block(all, Demand::finite_or_gap, first);
    for (const auto& row : cells.colwise()) {
      if (row.tail(1)[0] < 0 && has_index) continue;
      for (const std::size_t k : controls) {
        if (!std::isnan(row.data()[k])) continue;
        refuse(table.at(std::abs(row.tail(1)[0]), k),
               "is missing, but every step needs its control. Write 0 for none");
      }
      for (const std::size_t k : all) steps.append({row.data() + k, 1});
    }
  }
  rows = steps.size() / std::ssize(all);
  return steps;
}

Vector Roles::weights() const {
  if (weight.empty()) return Vector::Ones(table.rows());
  Vector result = numbers(weight, log_weights_ ? Demand::logarithm : Demand::weight).transpose();
  if (log_weights_) {
    result = result.unaryExpr([top = result.maxCoeff()](double x) { return std::exp(x - top); });
  }
  if (!(result.sum() > 0)) refuse(table.file, "the total weight is zero");
  return result;
}

Vector Roles::loglik() const {
  Vector result = numbers(loglik_terms, Demand::logarithm).colwise().sum();
  if (!((result.array() > -infinity) && (weights().array() > 0)).any()) {
    refuse(table.file, "the log-likelihood is -inf in every row that has weight");
  }
  return result;
}

}  // namespace bayescheck::table

#include <bayescheck/core/detail/require.hpp>
#include <bayescheck/core/text.hpp>

#include <fmt/format.h>

#include <cmath>
#include <stdexcept>

namespace bayescheck {

void Require::fail(std::string_view message) const {
  throw std::invalid_argument(fmt::format("{}: {}", function_, message));
}

void Require::that(bool holds, std::string_view argument, double value,
                   std::string_view demand) const {
  if (!holds) fail(fmt::format("{} must be {}, but is {}", argument, demand, to_text(value)));
}

void Require::finite(std::string_view argument, double value) const {
  that(std::isfinite(value), argument, value, "finite");
}

void Require::finite(std::string_view argument, const Eigen::Ref<const Matrix>& values) const {
  if (std::isfinite(values.sum())) return;
  for (Index j = 0; j < values.cols(); ++j) {
    for (Index i = 0; i < values.rows(); ++i) {
      if (std::isfinite(values(i, j))) continue;
      finite(values.cols() == 1 ? fmt::format("{}[{}]", argument, i)
                                : fmt::format("{}[{}, {}]", argument, i, j),
             values(i, j));
    }
  }
}

void Require::positive(std::string_view argument, double value) const {
  that(value > 0 && value < infinity, argument, value, "positive and finite");
}

void Require::at_least(std::string_view argument, double value, double lowest) const {
  if (value >= lowest && value < infinity) return;
  that(false, argument, value, "finite and at least " + to_text(lowest));
}

void Require::above(std::string_view argument, double value, double limit) const {
  if (value > limit && value < infinity) return;
  that(false, argument, value, "finite and above " + to_text(limit));
}

void Require::between(std::string_view argument, double value, double lowest,
                      double highest) const {
  if (value >= lowest && value <= highest) return;
  that(false, argument, value, fmt::format("in [{}, {}]", to_text(lowest), to_text(highest)));
}

void Require::non_negative(std::string_view argument, const Vector& values) const {
  for (Index i = 0; i < values.size(); ++i) {
    if (values[i] >= 0 && values[i] < infinity) continue;
    at_least(fmt::format("{}[{}]", argument, i), values[i], 0);
  }
}

void Require::size(std::string_view what, Index actual, Index expected) const {
  if (actual != expected) fail(fmt::format("{} must be {}, but is {}", what, expected, actual));
}

void Require::some(std::string_view what, Index count) const {
  that(count >= 1, what, static_cast<double>(count), "at least 1");
}

double Require::potential_at(const Potential& potential, const Vector& x) const {
  const double value = potential(x);
  if (value > -infinity) return value;
  fail(fmt::format("the potential must be finite or +inf, but is {} at {}", to_text(value),
                   to_text(x)));
}

std::vector<Index> Require::observed(const Vector& y, Index outputs) const {
  size("the size of y", y.size(), outputs);
  std::vector<Index> observed;
  observed.reserve(y.size());
  for (Index i = 0; i < y.size(); ++i) {
    if (std::isinf(y[i])) {
      that(false, fmt::format("y[{}]", i), y[i], "finite, or NaN if missing");
    }
    if (!std::isnan(y[i])) observed.push_back(i);
  }
  return observed;
}

}  // namespace bayescheck

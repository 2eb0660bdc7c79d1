#pragma once

// What a user's own model reports: parameters, functions of them, and `loglik`.

#include <bayescheck/core/types.hpp>

#include <string>
#include <vector>

namespace bayescheck {

/// A number or a list, continuous or discrete. Several draws of it stand in a column each.
struct Quantity {
  template <typename Number>
    requires std::is_arithmetic_v<Number>
  Quantity(std::string name, Number value)
      : Quantity(std::move(name), scalar(static_cast<double>(value))) {}
  Quantity(std::string name, Matrix values) : name(std::move(name)), values(std::move(values)) {}

  std::string name;
  Matrix values;
};
using Quantities = std::vector<Quantity>;

/// Both throw std::runtime_error if there is no such quantity.
const Matrix& values_in(const Quantities& quantities, std::string_view name);
inline double number_in(const Quantities& quantities, std::string_view name) {
  return values_in(quantities, name)(0);
}

/// Single draws, side by side. Throws BrokenSubject unless all have the same names and sizes, in
/// the same order.
Quantities join_draws(const std::vector<Quantities>& draws);

}  // namespace bayescheck

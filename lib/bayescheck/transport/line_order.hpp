#pragma once

#include <bayescheck/measure/discrete.hpp>

#include <cstdint>
#include <vector>

namespace bayescheck {

/// The atoms with a positive weight of a measure on ℝ, from left to right.
struct LineOrder {
  struct Atom {
    double position;
    double weight;  ///< as given
  };
  std::vector<Atom> atoms;
  std::vector<std::uint64_t> indices;  ///< of each in the measure
  long double total = 0;               ///< of the weights

  explicit LineOrder(const DiscreteMeasure& measure);
};

}  // namespace bayescheck

#pragma once

// A synthetic soil-moisture twin on 8 × 8 nodes, in steps of six hours. The state holds the
// saturation of each node, and then the log of the factor by which the measured rain is wrong.
// That error is correlated in space and time. Brightness temperature is observed daily on 4 × 4
// pixels. The parameters are plausible, and not fitted to any campaign.

#include <bayescheck/filter/model.hpp>

namespace bayescheck::soil {

inline constexpr Index nodes = 64;
inline constexpr std::size_t steps_in_day = 4;
inline constexpr std::size_t steps = 12 * steps_in_day;
inline constexpr double capacity = 25;  ///< mm of water in a saturated node

/// One step of one node's bucket. The fluxes are in mm.
struct Balance {
  double saturation;
  double runoff, evaporation, drainage;
};
Balance bucket(double saturation, double rain);

/// In kelvin, from the Fresnel reflectivity of moist soil.
double brightness_temperature(double saturation);

/// In mm. Three storms fall in the twelve days.
double measured_rain(std::size_t step);

/// The start, the dynamics of each step and the observation.
StateSpace<Model> model();

/// A truth, and data that are missing except at the end of each day.
Simulation twin(const StateSpace<Model>& model, Random& random);

}  // namespace bayescheck::soil

#pragma once

// What the models for `check density` share.

#include "zoo.hpp"

#include <cmath>
#include <numbers>

namespace bayescheck::zoo {

struct DensityModel {
  Simulator simulate;
  LogPosterior logp;
  DensityParts parts{};
  bool is_normalised = false;
};

inline Specimen on_density(const char* name, Expected expected, const Truth& truth,
                           const DensityModel& model) {
  return {"density", name, expected, truth, [=](JudgeOptions options) {
            if (model.is_normalised) options.with = {"normalised"};
            return judge_density(model.logp, model.simulate, model.parts, options);
          }};
}

inline Specimen valid_density(const char* name, const DensityModel& model) {
  return on_density(name, Expected::passes, {}, model);
}

/// Without the constant log √(2π).
inline double log_normal(const Matrix& deviations, double sd) {
  return -deviations.squaredNorm() / 2 / square(sd) -
         static_cast<double>(deviations.size()) * std::log(sd);
}

inline double draw_cauchy(Random& r) {
  return std::tan(std::numbers::pi * (r.uniform() - 0.5));
}

inline double draw_poisson(Random& r, double mean) {
  double count = 0;
  while ((mean += std::log(r.uniform())) > 0) ++count;
  return count;
}

/// Jöhnk's method, for any a and b up to 1.
inline double draw_beta(Random& r, double a, double b) {
  while (true) {
    const double x = std::pow(r.uniform(), 1 / a);
    const double y = std::pow(r.uniform(), 1 / b);
    if (x + y <= 1) return x / (x + y);
  }
}

}  // namespace bayescheck::zoo

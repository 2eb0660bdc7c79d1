#pragma once

#include <bayescheck/check/engine/schema.hpp>

namespace bayescheck::schema {

/// The keys of a model file, for `bayescheck filter` and for `check filter --model`.
template <typename Model>
Fields model_fields(Model& m) {
  return {{"mean", &m.mean, "n"},        {"cov", &m.cov, "nn", covariance}, {"F", &m.F, "nn"},
          {"Q", &m.Q, "nn", covariance}, {"R", &m.R, "mm", covariance},     {"H", &m.H, "mn"},
          {"B", &m.B, "nk", omissible}};
}

}  // namespace bayescheck::schema

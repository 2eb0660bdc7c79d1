#pragma once

// What the claims of several subjects use.

#include <bayescheck/check/transitions.hpp>
#include <bayescheck/mcmc/metropolis.hpp>
#include <bayescheck/models/darcy.hpp>
#include <bayescheck/suite/claim.hpp>

namespace bayescheck {

/// x₁, as a quantity of interest.
inline double coordinate(const Vector& x) {
  return x[0];
}

inline Kernel steps_of(const Metropolis& kernel, Index steps) {
  return [=](const Vector& u, Random& random) { return kernel.advance(u, random, steps); };
}

inline darcy::Observation observation_in(const GoldenRow& row) {
  return {.datum = row["datum"], .noise = row["noise"]};
}

}  // namespace bayescheck

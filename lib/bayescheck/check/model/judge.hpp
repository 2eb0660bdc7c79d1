#pragma once

// A kernel on a model of one's own, with no known posterior. Parameters that were drawn from the
// prior are an exact posterior draw for the data that were simulated from them (Geweke, 2004). So
// a right kernel leaves the mean of every function of parameters and data as it was.

#include <bayescheck/check/judgement.hpp>
#include <bayescheck/check/quantities.hpp>
#include <bayescheck/core/random.hpp>

namespace bayescheck {

/// The quantities must include "loglik". "logprior" sharpens the diagnosis.
struct Replicate {
  Quantities before, after;
  Quantities shapes{};  ///< of arrays whose components are to be named as in NumPy, from 0
};

/// It draws parameters from the prior and data given them, and moves the parameters by so many
/// steps of the kernel for those data. With several `threads`, it must be safe to call at once.
using ModelKernel = std::function<Replicate(Random&, Index steps)>;

/// Does the kernel move, and keep the posterior? `draws` counts replicates. Throws BrokenSubject if
/// the quantities change their names or sizes.
Judgement judge_model(const ModelKernel& kernel, Index steps = 3, const JudgeOptions& options = {});

/// The problem of a finding: so many replicates, from the stream Random(seed).
struct ModelRequest {
  std::uint32_t seed = 0;
  Index count = 0;
  Index steps = 3;
};

namespace judging {
Judge model_judge();
inline const bool model_listed = enlist(model_judge);
}  // namespace judging

}  // namespace bayescheck

#pragma once

// Does a log-density agree with its simulator? Let θ be drawn with its data, and let a symmetric
// proposal give θ'. If p is right, then θ is the simulated one of the two with the probability
// p(θ)/(p(θ) + p(θ')). So no sampler is needed, and no constant.

#include <bayescheck/check/judgement.hpp>
#include <bayescheck/check/quantities.hpp>
#include <bayescheck/core/random.hpp>

namespace bayescheck {

struct JointDraw {
  Quantities params, data{};
};

/// It draws parameters from the prior, and data given them.
using Simulator = std::function<JointDraw(Random&)>;

/// The log posterior, up to a term in the data alone. Outside the support it gives −∞ or NaN, or
/// throws a std::logic_error such as std::domain_error.
using LogPosterior = std::function<double(const Quantities& params, const Quantities& data)>;

/// Each is judged too, if it is given.
struct DensityParts {
  std::function<double(const Quantities& params)> logprior = nullptr;
  std::function<Quantities(const Quantities& params, const Quantities& data)> gradient = nullptr;
};

/// `draws` counts replicates. With "normalised" among `with`, logp must integrate to 1 over the
/// parameters. Throws BrokenSubject if they change their names or sizes, or if one has no effect.
Judgement judge_density(const LogPosterior& logp, const Simulator& simulate,
                        const DensityParts& parts = {}, const JudgeOptions& options = {});

namespace judging {
Judge density_judge();
inline const bool density_listed = enlist(density_judge);
}  // namespace judging

}  // namespace bayescheck

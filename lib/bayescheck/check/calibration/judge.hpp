#pragma once

// A whole inference on simulated data. Given the data, the truth is a draw from the posterior, so
// it must rank among one chain as the draws of another do. That holds for chains of any length and
// autocorrelation, since the other chain is independent of the first.

#include <bayescheck/check/judgement.hpp>
#include <bayescheck/check/quantities.hpp>
#include <bayescheck/core/random.hpp>

namespace bayescheck {

/// It has either two or more independent chains, each with the quantities of the truth, "loglik"
/// among them; or the Gaussian that the method reports for the truth's parameters, in their order.
struct Fit {
  Quantities truth;
  std::vector<Quantities> chains{};  ///< with a draw in each column, as `join_draws` gives them
  Vector mean{};
  Matrix cov{};
  Quantities draws{};   ///< "loglik" or "logprior" at independent draws from that Gaussian, if the
                        ///< truth has them
  Quantities shapes{};  ///< of arrays whose components are to be named as in NumPy, from 0
  std::optional<std::string> complaint{};  ///< the method's own warning, such as a divergence
};

/// It draws the truth from the prior and data given that, and fits those data. With several
/// `threads`, it must be safe to call at once.
using Inference = std::function<Fit(Random&)>;

struct CalibrationDemands {
  double slack = 0;   ///< a mean may be off by so many sds, and an sd by this share; up to 0.75
  Index fits = 5000;  ///< unless `draws` or the clock allows fewer
};

/// Throws BrokenSubject if the quantities change their names or sizes, or if the chains or the fits
/// are copies of each other.
Judgement judge_calibration(const Inference& inference, const CalibrationDemands& demands = {},
                            const JudgeOptions& options = {});

/// The problem of a finding: one fit, from the stream Random(seed).
struct FitRequest {
  std::uint32_t seed = 0;
};

namespace judging {
Judge calibration_judge();
inline const bool calibration_listed = enlist(calibration_judge);
}  // namespace judging

}  // namespace bayescheck

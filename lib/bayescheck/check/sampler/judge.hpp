#pragma once

#include <bayescheck/check/judgement.hpp>
#include <bayescheck/check/link.hpp>

namespace bayescheck {

/// The prior is N(mean, cov), and y = H·g(x) + N(0, R).
struct SamplerProblem {
  Vector mean;
  Matrix cov, H, R;
  Vector y;
  Link link = Link::identity;
  double beta = 0.8;
  Index steps = 4;
  std::uint32_t seed = 0;
  Matrix starts{};
  Vector lower{}, upper{};  ///< the prior is cut to this box; empty unless `with` has "bounds"
  Vector powers{};          ///< those of the demands
  std::vector<Matrix> hot_starts{};  ///< for each power, draws from prior × likelihood^power
};

/// It returns each start after `steps` steps. The chains may interact, as long as independent
/// starts give independent ends.
using Sampler = std::function<Matrix(const SamplerProblem&)>;

struct SamplerDemands {
  bool reversible = false;
  bool pcn = false;             ///< pCN's own proposal and the Metropolis rule, at the problem's β
  Vector powers{};              ///< for parallel tempering; each is in (0, 1]
  Sampler gradients = nullptr;  ///< of the log posterior at each start, if they are to be judged
};

/// Does it move, keep the posterior, and meet the demands?
Judgement judge_sampler(const Sampler& sampler, const SamplerDemands& demands = {},
                        const JudgeOptions& options = {});

namespace judging {
Judge sampler_judge();
inline const bool sampler_listed = enlist(sampler_judge);
}  // namespace judging

}  // namespace bayescheck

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
  Index steps = 6;
  std::uint32_t seed = 0;
  Matrix starts{};
};

/// It returns each start after `steps` steps, independently.
using Sampler = std::function<Matrix(const SamplerProblem&)>;

struct SamplerDemands {
  bool reversible = false;
  bool pcn = false;  ///< pCN's own proposal and the Metropolis rule, at the problem's β
};

/// Does it move, keep the posterior, and meet the demands?
Judgement judge_sampler(const Sampler& sampler, const SamplerDemands& demands = {},
                        const JudgeOptions& options = {});

namespace judging {
Judge sampler_judge();
inline const bool sampler_listed = enlist(sampler_judge);
}  // namespace judging

}  // namespace bayescheck

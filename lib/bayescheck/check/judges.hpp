#pragma once

// Judges of anyone's code, handed over as a callable. docs/checking.md is the guide.

#include <bayescheck/check/judgement.hpp>
#include <bayescheck/check/transitions.hpp>

namespace bayescheck {

using Sampler = std::function<Matrix(const SamplerProblem&)>;
using Filter = std::function<FilterAnswer(const FilterProblem&)>;
using Analysis = std::function<Matrix(const AnalysisProblem&)>;
using Distance = std::function<double(const DistanceProblem&)>;

/// Any kernel must move and keep the posterior. These ask for more.
struct SamplerDemands {
  bool reversible = false;
  bool pcn = false;  ///< pCN's own proposal and the Metropolis rule, at the problem's β
};

enum class EnsembleKind : std::uint8_t { stochastic, square_root };

Judgement judge_sampler(const Sampler& sampler, const SamplerDemands& demands = {},
                        const JudgeOptions& options = {});
Judgement judge_filter(const Filter& filter, const JudgeOptions& options = {});
Judgement judge_extended(const Filter& filter, const JudgeOptions& options = {});
Judgement judge_ensemble(const Analysis& analysis, EnsembleKind kind,
                         const JudgeOptions& options = {});
Judgement judge_distance(const Distance& distance, const JudgeOptions& options = {});

/// For any model: does the kernel move, and keep the law that `exact` draws from?
Judgement judge_invariance(const Kernel& kernel, const Draw& exact,
                           const JudgeOptions& options = {});

/// The same, and have (start, end) and (end, start) one law?
Judgement judge_reversibility(const Kernel& kernel, const Draw& exact,
                              const JudgeOptions& options = {});

/// Have two independent sets of independent draws one law? `names` has one name for each row.
Judgement judge_draws(const Matrix& exact, const Matrix& moved,
                      const std::vector<std::string>& names, const JudgeOptions& options = {});

}  // namespace bayescheck

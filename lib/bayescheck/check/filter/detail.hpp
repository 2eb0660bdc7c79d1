#pragma once

#include <bayescheck/check/engine/comparison.hpp>
#include <bayescheck/check/filter/judge.hpp>

namespace bayescheck {

schema::Fields fields_of(FilterProblem& p);

namespace judging {

std::vector<Case> filter_cases(Link link, const JudgeOptions& options);

/// `fits` is asked about the answer of each faulty filter.
std::string known_filter_fault(const FilterProblem& problem,
                               const std::function<bool(const FilterAnswer&)>& fits);

}  // namespace judging
}  // namespace bayescheck

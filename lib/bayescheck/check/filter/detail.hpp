#pragma once

#include <bayescheck/check/engine/comparison.hpp>
#include <bayescheck/check/filter/judge.hpp>

namespace bayescheck {

schema::Fields fields_of(FilterProblem& p);

namespace judging {

std::vector<Case> filter_cases(Link link, const JudgeOptions& options);

/// The parts of an answer, each of which builds on those before it.
enum class Stage : std::uint8_t { filtered, loglik, smoothed };

struct Mismatch {
  Finding finding;
  Stage stage;
  std::size_t step;  ///< from 0
  bool of_mean;
};

/// The first output to go wrong, in the order in which a filter works them out.
std::optional<Mismatch> first_mismatch(const FilterAnswer& observed, const FilterAnswer& expected,
                                       double tolerance);

/// The known fault that gives this answer to the failing case up to the stage that is wrong, and
/// the subject's answers to the others.
std::string known_filter_fault(const Filter& filter, const FilterAnswer& observed, Stage stage,
                               double tolerance, const Inquiry& inquiry);

}  // namespace judging
}  // namespace bayescheck

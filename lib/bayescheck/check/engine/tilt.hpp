#pragma once

// The target that a kernel really keeps. If it is reversible for π·e^r and its starts come from π,
// then a pair {x, x'} came as x → x' with the odds e^(r(x') − r(x)), after any number of steps. So
// a logistic regression on the change of a term t gives its coefficient in r.

#include <bayescheck/check/engine/engine.hpp>
#include <bayescheck/check/transitions.hpp>

namespace bayescheck::judging {

inline constexpr double fitting_score = 4;  ///< the misfit of an explanation that fits, in errors

/// A function of the state, at the starts and the ends of some transitions.
struct Term {
  std::string name;
  Eigen::ArrayXd before, after;
  /// In words, the tilt is `opening`, `prefix`, then `offset` plus the coefficient, then `suffix`.
  /// A term with no prefix explains nothing, and serves only to test those that do.
  std::string prefix{};
  double offset = 0;
  std::string suffix{};
  std::vector<std::pair<double, std::string>> faults{};  ///< by their coefficients
  bool is_reported = false;  ///< by the user, whose function may be what is wrong
  std::string opening = "Here it samples the posterior × ";
};
using Terms = std::vector<Term>;

/// Where the pairs are proposals, the change in the term of this name is their log-ratio of
/// densities.
inline constexpr const char* known_log_odds = "the log-odds";

/// ∣Σd∣/√Σd², which is near 1 if the changes d have the mean 0.
double drift_score(const Eigen::ArrayXd& changes);

Term likelihood_term(Eigen::ArrayXd before, Eigen::ArrayXd after);  ///< from their logarithms
Term prior_term(Eigen::ArrayXd before, Eigen::ArrayXd after);

/// log x, x², x and the like, each summed over the rows.
void add_terms(Terms& terms, const std::string& name, const Transitions& rows,
               bool is_list = false);

/// Of terms that say the same, as do log σ and log σ², only the first may explain.
void drop_twins(Terms& terms);

/// Those of each of so many components, and more that test them.
Terms component_terms(const Transitions& transitions, Index components);

/// Adds the tilt to a finding, if one term alone explains every sample. `grow(n)` draws afresh, to
/// n transitions or so in each sample, and gives their terms; the failing problem's come first.
/// Where the transitions should be nearly `reversible`, the weaker test for scans is not tried.
/// Returns whether some term may fit, but the transitions moved too little to tell.
bool measure_tilt(Finding& finding, Index most,
                  const std::function<std::vector<Terms>(Index)>& grow, bool reversible = false);

}  // namespace bayescheck::judging

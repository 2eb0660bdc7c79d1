// The target that a wrong sampler really keeps.

#include "detail.hpp"
#include <bayescheck/check/engine/tilt.hpp>

#include <algorithm>
#include <list>

namespace bayescheck::judging {
namespace {

constexpr std::size_t most_witnesses = 4;
constexpr const char* whole_posterior = "logposterior";

// Those with every feature of the failing case, so that they share its fault.
std::vector<Case> relatives(const Inquiry& inquiry) {
  std::vector<Case> cases;
  for (const Case& witness : inquiry.witnesses) {
    const auto problem = problem_of<SamplerProblem>(witness);
    const bool related = std::ranges::all_of(inquiry.which.tags, [&](const std::string& tag) {
      return tag == independence || has_tag(witness.tags, tag);
    });
    const bool wanted =
        is_ordinary(witness.tags) ? cases.size() < most_witnesses : has_many_dimensions(problem);
    if (related && wanted && !shows_kernel(problem)) cases.push_back(witness);
  }
  return cases;
}

Terms terms_of(const Probe& probe) {
  const auto& [starts, ends] = probe.moved;
  const SamplerTarget& target = probe.target;
  const Term loglik = likelihood_term(-target.potentials(starts), -target.potentials(ends));
  const Term logprior =
      prior_term(-target.prior_potentials(starts), -target.prior_potentials(ends));
  Terms terms = component_terms(probe.moved, std::min<Index>(starts.rows(), 3));
  terms.push_back(loglik);
  terms.push_back(logprior);
  terms.push_back({whole_posterior, loglik.before + logprior.before, loglik.after + logprior.after,
                   "the posterior^", 1});
  return terms;
}

}  // namespace

void measure_target(Finding& finding, const Subject& subject, Index patience, Inquiry& inquiry) {
  std::list<Probe> probes;
  std::vector<Case> cases = relatives(inquiry);
  cases.insert(cases.begin(), inquiry.which);
  for (const Case& which : cases) {
    auto problem = problem_of<SamplerProblem>(which);
    if (is_ordinary(which.tags)) problem.steps *= patience;
    probes.emplace_back(subject, problem);
  }
  const bool is_long = !is_ordinary(inquiry.which.tags);
  measure_tilt(finding, is_long ? 4096 : 65'536, [&](Index total) {
    std::vector<Terms> samples;
    for (auto probe = probes.begin(); probe != probes.end();) {
      try {
        probe->grow(total, inquiry);
        samples.push_back(terms_of(*probe++));
      } catch (const Unsupported&) {
        if (probe == probes.begin()) throw;
        probe = probes.erase(probe);
      }
    }
    return samples;
  });
  // That one stands only in the text, since it is the sum of two terms.
  if (finding.tilt && finding.tilt->term == whole_posterior) finding.tilt.reset();
}

}  // namespace bayescheck::judging

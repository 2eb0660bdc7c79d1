#pragma once

#include <bayescheck/check/engine/features.hpp>
#include <bayescheck/check/engine/statistical.hpp>
#include <bayescheck/check/sampler/judge.hpp>

namespace bayescheck {

schema::Fields fields_of(SamplerProblem& p);

namespace judging {

std::vector<Case> sampler_cases(const SamplerDemands& demands);

/// Runs the faulty kernels from the same starts, and names the one that fits best.
std::string known_sampler_fault(const SamplerProblem& problem, const Transitions& observed,
                                double tolerance, Random& random);

/// The posterior of a SamplerProblem, with exact draws and a plain Metropolis kernel of its own.
class SamplerTarget {
 public:
  explicit SamplerTarget(const SamplerProblem& problem);

  /// Only the identity link has one.
  [[nodiscard]] const std::optional<Gaussian>& posterior() const { return posterior_; }

  /// Under tanh they come from the prior, by rejection.
  [[nodiscard]] Matrix draw(Index count, Random& random) const;
  [[nodiscard]] Vector potentials(const Matrix& points) const;

  /// v = m + contraction·(u − m) + drift + noise_factor·z is accepted by the difference of
  /// potential_weight·Φ + prior_weight·(−log prior).
  struct Recipe {
    double contraction;
    Vector drift;
    Matrix noise_factor;
    double potential_weight = 1;
    double prior_weight = 0;
    bool barker = false;
  };
  [[nodiscard]] Recipe pcn() const;
  [[nodiscard]] Matrix advance(Matrix states, const Recipe& recipe, Random& random) const;

  /// Functions of (start, end) that tell one kernel from another.
  [[nodiscard]] Features kernel_features(const Transitions& transitions, double tolerance) const;

 private:
  SamplerProblem problem_;
  Gaussian prior_;
  Gaussian noise_;
  std::optional<Gaussian> posterior_;
};

}  // namespace judging
}  // namespace bayescheck

#pragma once

#include <bayescheck/check/engine/engine.hpp>
#include <bayescheck/check/engine/two_samples.hpp>
#include <bayescheck/check/sampler/judge.hpp>

namespace bayescheck {

schema::Fields fields_of(SamplerProblem& p);

namespace judging {

inline constexpr const char* independence = "beta-1";  ///< a tag of the proposal, not of the target
std::vector<Case> sampler_cases(const SamplerDemands& demands, const Tags& with);
Demand are_powers(const Vector& powers);

/// One or two steps show the kernel itself. More let an error in its target build up.
inline bool shows_kernel(const SamplerProblem& problem) {
  return problem.steps <= 2;
}

/// A valid kernel may then freeze, and the components are tested together.
inline bool has_many_dimensions(const SamplerProblem& problem) {
  return problem.mean.size() > 8;
}

/// A function of (start, end), at each transition.
struct KernelFeature {
  std::string name;
  Eigen::ArrayXd values;
};

/// The posterior of a SamplerProblem, with exact draws and a plain Metropolis kernel of its own.
class SamplerTarget {
 public:
  explicit SamplerTarget(const SamplerProblem& problem);

  /// Null unless it is Gaussian, as with the identity link and no bounds.
  [[nodiscard]] const Gaussian* posterior() const;

  /// By rejection, unless it is Gaussian.
  [[nodiscard]] Matrix draw(Index count, Random& random) const;
  [[nodiscard]] bool contains(const Eigen::Ref<const Vector>& x) const;

  /// −log of the likelihood and of the prior, up to constants, and the gradients of their logs.
  [[nodiscard]] Vector potentials(const Matrix& points) const;
  [[nodiscard]] Vector prior_potentials(const Matrix& points) const;
  [[nodiscard]] Matrix likelihood_gradients(const Matrix& points, bool with_slopes = true) const;
  [[nodiscard]] Matrix prior_gradients(const Matrix& points) const;

  /// v = m + contraction·(u − m) + drift + noise_factor·z is accepted by the difference of
  /// Φ + prior_weight·(−log prior).
  struct Recipe {
    double contraction;
    Vector drift;
    Matrix noise_factor;
    double prior_weight = 0;
    bool barker = false;
  };
  [[nodiscard]] Recipe pcn() const;
  [[nodiscard]] Matrix advance(Matrix states, const Recipe& recipe, Random& random) const;

  /// The whitened ξ of end = m + √(1 − β²)·(start − m) + ξ.
  [[nodiscard]] Matrix pcn_noise(const Transitions& transitions) const;

  /// Functions that tell one kernel from another.
  [[nodiscard]] std::vector<KernelFeature> kernel_features(const Transitions& transitions,
                                                           double tolerance) const;

 private:
  [[nodiscard]] Matrix predictions(const Matrix& points) const;

  SamplerProblem problem_;
  Gaussian prior_;
  Gaussian noise_;
  std::optional<Gaussian> unbounded_;  // the posterior without its bounds, under the identity link
};

struct SamplerAnswer {
  Matrix states;
  Matrix gradients{};  ///< empty if it gives none
};
using Subject = std::function<SamplerAnswer(const SamplerProblem&)>;

/// Puts one problem to a sampler, with fresh starts each time, and keeps what comes back.
struct Probe {
  Probe(const Subject& sampler, const SamplerProblem& posed);

  SamplerAnswer ask(Index count, Random& random);

  /// To so many draws, or a quarter in many dimensions. Throws unless the states are finite.
  void grow(Index total, Inquiry& inquiry);
  [[nodiscard]] Cost cost() const;

  const Subject& subject;
  SamplerProblem problem;  ///< the last request
  SamplerTarget target;
  Transitions moved;
};

/// The scores of a sampler's ends alone, since walkers that interact have independent ends but not
/// independent moves. They are compared with the posterior if that is Gaussian, or else with exact
/// draws. A last row sums each state up: its χ² distance from the mean, or its potential.
class LawOfEnds {
 public:
  LawOfEnds(const SamplerTarget& target, Index dimension, Random& random);

  [[nodiscard]] Scores scores() const;
  Matrix score(const Matrix& ends);
  [[nodiscard]] Finding describe(const Evidence& evidence, const Matrix& ends) const;
  std::optional<Undecided> review(Scores& scores) const;  ///< sets their effects

  /// Its pilot is of exact draws, so it can rank starts too.
  [[nodiscard]] const TwoSamples& samples() const { return samples_; }

 private:
  [[nodiscard]] Matrix with_summary(const Matrix& points) const;

  const SamplerTarget& target_;
  Random& random_;
  Layout layout_;
  TwoSamples samples_;
  Features features_;  // these three for a Gaussian
  Vector sds_, means_;
};

/// The first of the gradients at these starts that is wrong, if any is.
std::optional<Finding> wrong_gradient(const Matrix& starts, const Matrix& observed,
                                      const Matrix& expected, double tolerance);

/// Adds the target that the kernel keeps, if one term explains it. `patience` multiplies the steps.
void measure_target(Finding& finding, const Subject& subject, Index patience, Inquiry& inquiry);

/// The known fault that fits the subject's answers to the failing case and to the others.
std::string known_pcn_fault(const Subject& subject, bool must_be_pcn, double tolerance,
                            Inquiry& inquiry);
std::string known_gradient_fault(const Subject& subject, double tolerance, Inquiry& inquiry);

}  // namespace judging
}  // namespace bayescheck

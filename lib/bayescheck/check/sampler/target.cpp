#include "detail.hpp"
#include <bayescheck/check/oracles/joint_gaussian.hpp>
#include <bayescheck/core/dense.hpp>
#include <bayescheck/core/detail/decompositions.hpp>

#include <fmt/format.h>

#include <cmath>

namespace bayescheck::judging {

SamplerTarget::SamplerTarget(const SamplerProblem& problem)
    : problem_(problem), prior_(problem.mean, problem.cov), noise_(problem.y, problem.R) {
  if (problem.link != Link::identity) return;
  if (problem.H.isZero(0)) {
    unbounded_ = prior_;
    return;
  }
  const auto [mean, cov] =
      condition_once({problem.mean, problem.cov}, problem.H, problem.R, problem.y);
  unbounded_.emplace(mean, cov);
}

const Gaussian* SamplerTarget::posterior() const {
  const bool bounded =
      problem_.lower.array().isFinite().any() || problem_.upper.array().isFinite().any();
  return unbounded_ && !bounded ? &*unbounded_ : nullptr;
}

// A bound that was read as null is NaN, and so is never crossed.
bool SamplerTarget::contains(const Eigen::Ref<const Vector>& x) const {
  return (problem_.lower.size() == 0 || !(x.array() < problem_.lower.array()).any()) &&
         (problem_.upper.size() == 0 || !(x.array() > problem_.upper.array()).any());
}

Matrix SamplerTarget::predictions(const Matrix& points) const {
  const Vector linked = apply_link(problem_.link, points.reshaped());
  return product(problem_.H, Matrix::Map(linked.data(), points.rows(), points.cols()));
}

Vector SamplerTarget::potentials(const Matrix& points) const {
  return noise_.whiten(predictions(points)).colwise().squaredNorm() / 2;
}

Vector SamplerTarget::prior_potentials(const Matrix& points) const {
  return prior_.whiten(points).colwise().squaredNorm() / 2;
}

Matrix SamplerTarget::likelihood_gradients(const Matrix& points, bool with_slopes) const {
  const Matrix weighted = product(inverse(problem_.R), problem_.H).transpose();
  Matrix gradients = -product(weighted, predictions(points).colwise() - problem_.y);
  if (with_slopes) {
    gradients.reshaped().array() *= link_slopes(problem_.link, points.reshaped()).array();
  }
  return gradients;
}

Matrix SamplerTarget::prior_gradients(const Matrix& points) const {
  return -product(inverse(problem_.cov), points.colwise() - problem_.mean);
}

Matrix SamplerTarget::draw(Index count, Random& random) const {
  if (posterior() != nullptr) return posterior()->sample(random, count);
  constexpr Index batch = 1024;
  Matrix draws(prior_.dimension(), count);
  for (Index kept = 0, rounds = 0; kept < count; ++rounds) {
    if (rounds > 400 + 4 * kept) {
      throw BrokenSubject("this problem's evidence is too small to draw from its posterior");
    }
    const Matrix candidates = unbounded_.value_or(prior_).sample(random, batch);
    const Vector phi = unbounded_ ? Vector::Zero(batch) : potentials(candidates);
    for (Index i = 0; i < batch && kept < count; ++i) {
      if (std::log(random.uniform()) < -phi[i] && contains(candidates.col(i))) {
        draws.col(kept++) = candidates.col(i);
      }
    }
  }
  return draws;
}

SamplerTarget::Recipe SamplerTarget::pcn() const {
  return {.contraction = std::sqrt(1 - square(problem_.beta)),
          .drift = Vector::Zero(prior_.dimension()),
          .noise_factor = problem_.beta * triangular_factor(prior_.factor())};
}

Matrix SamplerTarget::advance(Matrix states, const Recipe& recipe, Random& random) const {
  const auto energies = [&](const Matrix& points) -> Vector {
    return potentials(points) + recipe.prior_weight * prior_potentials(points);
  };
  const Vector offset = (1 - recipe.contraction) * problem_.mean + recipe.drift;
  for (Index step = 0; step < problem_.steps; ++step) {
    const Matrix proposals =
        (recipe.contraction * states +
         product(recipe.noise_factor, random.normal(states.rows(), states.cols())))
            .colwise() +
        offset;
    const Vector ratios = (energies(states) - energies(proposals)).array().exp();
    for (Index i = 0; i < states.cols(); ++i) {
      const double chance = recipe.barker ? 1 / (1 + 1 / ratios[i]) : ratios[i];
      if (random.uniform() < chance && contains(proposals.col(i))) states.col(i) = proposals.col(i);
    }
  }
  return states;
}

Matrix SamplerTarget::pcn_noise(const Transitions& transitions) const {
  return prior_.whiten(transitions.ends) - pcn().contraction * prior_.whiten(transitions.starts);
}

std::vector<KernelFeature> SamplerTarget::kernel_features(const Transitions& transitions,
                                                          double tolerance) const {
  const Eigen::ArrayXXd x = prior_.whiten(transitions.starts);
  const Eigen::ArrayXd moved = changes(transitions, tolerance).colwise().any().cast<double>();
  const Eigen::ArrayXXd noise = pcn_noise(transitions).array().rowwise() * moved.transpose();
  std::vector<KernelFeature> features{
      {"the share of states that change", moved},
      {"the mean change of the potential",
       potentials(transitions.ends) - potentials(transitions.starts)}};
  if (has_many_dimensions(problem_)) {
    features.push_back({"the mean of the whitened noise ξ", noise.colwise().mean()});
    features.push_back({"the mean of ξ times the whitened start", (noise * x).colwise().mean()});
    features.push_back({"the mean of ξ²", noise.square().colwise().mean()});
    return features;
  }
  for (Index i = 0; i < x.rows(); ++i) {
    features.push_back({fmt::format("the mean of the whitened noise ξ{}", i + 1), noise.row(i)});
    for (Index j = 0; j < x.rows(); ++j) {
      features.push_back({fmt::format("the mean of ξ{} times the whitened start x{}", i + 1, j + 1),
                          noise.row(i) * x.row(j)});
      if (j <= i) {
        features.push_back(
            {fmt::format("the mean of ξ{}·ξ{}", j + 1, i + 1), noise.row(i) * noise.row(j)});
      }
    }
  }
  return features;
}

}  // namespace bayescheck::judging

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
  const auto [mean, cov] =
      condition_once({problem.mean, problem.cov}, problem.H, problem.R, problem.y);
  posterior_.emplace(mean, cov);
}

Vector SamplerTarget::potentials(const Matrix& points) const {
  const Matrix linked = problem_.link == Link::tanh ? points.array().tanh() : points;
  return noise_.whiten(product(problem_.H, linked)).colwise().squaredNorm() / 2;
}

Matrix SamplerTarget::draw(Index count, Random& random) const {
  if (posterior_) return posterior_->sample(random, count);
  Matrix draws(prior_.dimension(), count);
  for (Index kept = 0, rounds = 0; kept < count; ++rounds) {
    if (rounds > 100 + kept) {
      throw BrokenSubject("this problem's evidence is too small to draw from its posterior");
    }
    const Matrix candidates = prior_.sample(random, 4096);
    const Vector phi = potentials(candidates);
    for (Index i = 0; i < phi.size() && kept < count; ++i) {
      if (std::log(random.uniform()) < -phi[i]) draws.col(kept++) = candidates.col(i);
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
    return recipe.potential_weight * potentials(points) +
           recipe.prior_weight / 2 * prior_.whiten(points).colwise().squaredNorm().transpose();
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
      if (random.uniform() < (recipe.barker ? 1 / (1 + 1 / ratios[i]) : ratios[i])) {
        states.col(i) = proposals.col(i);
      }
    }
  }
  return states;
}

Features SamplerTarget::kernel_features(const Transitions& transitions, double tolerance) const {
  const Eigen::ArrayXXd x = prior_.whiten(transitions.starts);
  const Eigen::ArrayXXd y = prior_.whiten(transitions.ends);
  const Eigen::ArrayXd moved = changes(transitions, tolerance).colwise().any().cast<double>();
  const Eigen::ArrayXXd noise = (y - pcn().contraction * x).rowwise() * moved.transpose();
  Features features;
  features.push_back({"the share of states that change", moved});
  features.push_back({"the mean change of the potential",
                      potentials(transitions.ends) - potentials(transitions.starts)});
  for (Index i = 0; i < x.rows(); ++i) {
    features.push_back({fmt::format("the mean of the whitened noise ξ{}", i), noise.row(i)});
    for (Index j = 0; j < x.rows(); ++j) {
      features.push_back({fmt::format("the mean of ξ{} times the whitened start x{}", i, j),
                          noise.row(i) * x.row(j)});
      if (j <= i) {
        features.push_back({fmt::format("the mean of ξ{}·ξ{}", j, i), noise.row(i) * noise.row(j)});
      }
    }
  }
  return features;
}

}  // namespace bayescheck::judging

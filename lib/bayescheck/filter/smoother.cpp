// Write the filtered state as x = m + A·z with z standard normal. Filtering the pair (x, z) for one
// step gives the earlier z in terms of the next one, z = b + M·z' + N·ξ, where ξ is independent of
// all later data. So the smoother runs that recursion backwards.

#include <bayescheck/core/detail/decompositions.hpp>
#include <bayescheck/filter/kalman.hpp>

#include <algorithm>

namespace bayescheck::kalman {
namespace {

struct Link {
  Vector mean;    // m
  Matrix factor;  // A
  Vector offset;  // b
  Matrix back;    // M
  Matrix noise;   // N
};

// Advances the state, and returns its link to the one before.
Link step(Gaussian& state, const LinearModel& dynamics, const LinearModel& observation,
          const Vector& y) {
  const Require require("kalman::smooth");
  const Matrix& f = dynamics.matrix();
  const Matrix& h = observation.matrix();
  const Matrix& root_q = dynamics.noise_factor();
  require.size("the number of columns of F", f.cols(), state.dimension());
  require.size("the number of columns of H", h.cols(), f.rows());
  const Matrix a = state.factor();
  const Index n = f.rows();
  const Index k = a.cols();

  Vector pair_mean = Vector::Zero(n + k);
  pair_mean.head(n) = f * state.mean() + dynamics.noise().mean();
  Matrix pair_factor = Matrix::Zero(n + k, root_q.cols() + k);
  pair_factor.topLeftCorner(n, root_q.cols()) = root_q;
  pair_factor.topRightCorner(n, k) = f * a;
  pair_factor.bottomRightCorner(k, k).setIdentity();
  Matrix pair_h = Matrix::Zero(h.rows(), n + k);
  pair_h.leftCols(n) = h;
  const Gaussian pair =
      update(Gaussian::from_factor(pair_mean, pair_factor), {pair_h, observation.noise()}, y).state;

  const Matrix lower = triangular_factor(pair.factor());
  Link link{state.mean(), a, pair.mean().tail(k), lower.bottomLeftCorner(k, n),
            lower.bottomRightCorner(k, k)};
  state = Gaussian::from_factor(pair.mean().head(n), lower.topLeftCorner(n, n));
  return link;
}

}  // namespace

Smoothed smooth(const StateSpace<LinearModel>& model, const TimeSeries& data) {
  Gaussian state = model.initial;
  std::vector<Link> links;
  links.reserve(data.size());
  for (std::size_t t = 0; t < data.size(); ++t) {
    links.push_back(step(state, model.dynamics[t], model.observation[t], data[t]));
  }

  std::vector<Gaussian> states;
  Vector z = Vector::Zero(state.dimension());
  Matrix root = Matrix::Identity(z.size(), z.size());
  for (; !links.empty(); links.pop_back()) {
    const Link& link = links.back();
    states.push_back(std::move(state));
    z = link.offset + link.back * z;
    Matrix array(z.size(), link.noise.cols() + root.cols());
    array.leftCols(link.noise.cols()) = link.noise;
    array.rightCols(root.cols()) = link.back * root;
    root = triangular_factor(array);
    state = Gaussian::from_factor(link.mean + link.factor * z, link.factor * root);
  }
  std::ranges::reverse(states);
  return {.initial = std::move(state), .states = std::move(states)};
}

}  // namespace bayescheck::kalman

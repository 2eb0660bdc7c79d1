#include <bayescheck/core/dense.hpp>
#include <bayescheck/core/detail/parallel.hpp>
#include <bayescheck/core/detail/require.hpp>
#include <bayescheck/filter/ensemble.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

namespace bayescheck::ensemble {
namespace {

constexpr Require require("the ensemble filter");
constexpr Index rows_in_cache = 1024;

double root_degrees(const Matrix& members) {
  require.at_least("the number of members", static_cast<double>(members.cols()), 2);
  return std::sqrt(static_cast<double>(members.cols() - 1));
}

// X ← X + X·left·right, a block of rows at a time and in the cheaper order.
Matrix add_combinations(Matrix members, const Matrix& left, const Matrix& right) {
  const bool square_is_cheaper = 2 * left.cols() > members.cols();
  const Matrix square = square_is_cheaper ? product(left, right) : Matrix();
  for (Index first = 0; first < members.rows(); first += rows_in_cache) {
    auto block = members.middleRows(first, std::min(rows_in_cache, members.rows() - first));
    block += square_is_cheaper ? product(block, square) : product(product(block, left), right);
    if (!std::isfinite(block.sum())) require.fail("the members must be finite, but some are not");
  }
  return members;
}

// With whitened anomalies of h(x) that are U·diag(σ)·Vᵀ·√(N − 1), the gain takes a whitened
// innovation d to X·V·diag(σ/(1 + σ²))·Uᵀd/√(N − 1).
struct Analysis {
  Matrix innovations;  // whitened, one for each member
  Svd svd;
  double scale;

  Analysis(const Matrix& members, const Model& observation, const Vector& y)
      : scale(root_degrees(members)) {
    const std::vector<Index> seen = require.observed(y, observation.noise().dimension());
    innovations.resize(std::ssize(seen), members.cols());
    if (!seen.empty()) {
      Vector member;
      for (Index i = 0; i < members.cols(); ++i) {
        innovations.col(i) = (y - observation(member = members.col(i)))(seen);
      }
      innovations = observation.noise().marginal(seen).whiten(innovations);
    }
    const Vector mean = innovations.rowwise().mean();
    svd = thin_svd((innovations.colwise() - mean) / -scale);
    // With zero sums, the columns of V combine anomalies, although they multiply the members.
    const Vector column_means = svd.v.colwise().mean();
    svd.v.rowwise() -= column_means.transpose();
  }

  [[nodiscard]] Matrix weights(const Matrix& whitened) const {
    const Vector gains = svd.values.array() / (1 + svd.values.array().square()) / scale;
    return gains.asDiagonal() * product(Matrix(svd.u.transpose()), whitened);
  }
};

// An orthonormal basis whose first vector is constant, and whose others are uniformly random.
Matrix random_basis(Index size, Random& random) {
  Matrix basis = random.normal(size, size);
  basis.col(0).setOnes();
  for (Index j = 0; j < size; ++j) {
    for (int pass = 0; pass < 2; ++pass) {
      basis.col(j) -= basis.leftCols(j) * (basis.leftCols(j).transpose() * basis.col(j));
    }
    basis.col(j).normalize();
  }
  return basis;
}

}  // namespace

Gaussian statistics(const Matrix& members) {
  const double scale = root_degrees(members);
  const Vector mean = members.rowwise().mean();
  return Gaussian::from_factor(mean, (members.colwise() - mean) / scale);
}

Matrix predict(Matrix members, const Model& dynamics, Random& random, int threads) {
  require.size("the dimension of the dynamics' noise", dynamics.noise().dimension(),
               members.rows());
  run_tasks(members.cols(), threads, [&](Index i) { members.col(i) = dynamics(members.col(i)); });
  members += dynamics.noise().sample(random, members.cols());
  return members;
}

Matrix stochastic_update(Matrix members, const Model& observation, const Vector& y, Random& random,
                         Perturbations perturbations) {
  const Analysis analysis(members, observation, y);
  Matrix noise = random.normal(analysis.innovations.rows(), members.cols());
  if (perturbations == Perturbations::centred) noise.colwise() -= Vector(noise.rowwise().mean());
  return add_combinations(std::move(members), analysis.svd.v,
                          analysis.weights(analysis.innovations + noise));
}

Matrix square_root_update(Matrix members, const Model& observation, const Vector& y) {
  const Analysis analysis(members, observation, y);
  const Vector shrink = (1 + analysis.svd.values.array().square()).sqrt().inverse() - 1;
  Matrix weights = shrink.asDiagonal() * analysis.svd.v.transpose();
  weights.colwise() += Vector(analysis.weights(analysis.innovations.rowwise().mean()));
  return add_combinations(std::move(members), analysis.svd.v, weights);
}

Matrix inflate(Matrix members, double factor) {
  require.positive("inflation", factor);
  const Vector mean = members.rowwise().mean();
  members += (factor - 1) * (members.colwise() - mean);
  return members;
}

Matrix rotate(Matrix members, Random& random) {
  root_degrees(members);
  const Matrix from = random_basis(members.cols(), random).rightCols(members.cols() - 1);
  const Matrix to = random_basis(members.cols(), random).rightCols(members.cols() - 1);
  return add_combinations(std::move(members), from, (to - from).transpose());
}

void filter(const StateSpace<Model>& model, const TimeSeries& data, const Options& options,
            Random& random, const std::function<void(std::size_t, const Matrix&)>& visit) {
  require.at_least("the number of members", static_cast<double>(options.members), 2);
  Matrix members = model.initial.sample(random, options.members);
  for (std::size_t t = 0; t < data.size(); ++t) {
    members = predict(std::move(members), model.dynamics[t], random, options.threads);
    if (!data[t].array().isNaN().all()) {
      members = options.square_root
                    ? square_root_update(std::move(members), model.observation[t], data[t])
                    : stochastic_update(std::move(members), model.observation[t], data[t], random);
      members = inflate(std::move(members), options.inflation);
      if (options.rotation) members = rotate(std::move(members), random);
    }
    visit(t, members);
  }
}

}  // namespace bayescheck::ensemble

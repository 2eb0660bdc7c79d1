// From a fit to the ranks of its truth.

#include "detail.hpp"
#include <bayescheck/core/dense.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace bayescheck::judging {
namespace {

// More draws of a chain would add under 1% to the evidence.
constexpr Index most_draws = 256;

// Two independent chains do not visit so many values in step.
constexpr std::size_t telling_values = 16;

Quantities with_chi_squared(Quantities truth, double value) {
  truth.emplace_back(chi_squared_name, value);
  return truth;
}

Layout layout_of(const Fit& fit, bool is_gaussian) {
  if (is_gaussian && fit.truth.size() != 1) {
    throw Malformed("beside a mean and a cov, truth must be one list in their order");
  }
  Layout layout(is_gaussian ? with_chi_squared(fit.truth, 0) : fit.truth, 1, "truth");
  if (!is_gaussian) layout.require_loglik("truth");
  return layout;
}

std::vector<Part> pools_in(const Layout& layout) {
  std::vector<Part> pools = lists_in(layout);
  if (layout.parameters > 1 && (pools.empty() || pools[0].size < layout.parameters)) {
    pools.push_back({"the parameters", 0, layout.parameters});
  }
  return pools;
}

bool has_gaussian_form(const Fit& fit) {
  const bool is_gaussian = fit.mean.size() > 0 && fit.cov.size() > 0;
  if (is_gaussian != fit.chains.empty() || is_gaussian != (fit.mean.size() + fit.cov.size() > 0)) {
    throw Malformed("a fit must have either chains, or a mean and a cov");
  }
  if (fit.chains.size() == 1) {
    throw Malformed("it has one chain, but the test needs two or more independent chains. The "
                    "halves of one chain will not do");
  }
  return is_gaussian;
}

// One draw from each of equal stretches, at places that follow no period of the chain.
Matrix thinned(const Matrix& chain) {
  if (chain.cols() <= most_draws) return chain;
  Matrix draws(chain.rows(), most_draws);
  const double stretch = static_cast<double>(chain.cols()) / most_draws;
  for (int k = 0; k < most_draws; ++k) {
    const double place = k + std::fmod((k + 1) * std::numbers::phi, 1);
    draws.col(k) = chain.col(static_cast<Index>(place * stretch));
  }
  return draws;
}

// Midranks. Values that agree to the tolerance are ties, as when two routes to one discrete value
// round differently, unless the whole chain is hardly wider than that.
Matrix ranks_among_draws(const Matrix& reference, const Matrix& values, double tolerance) {
  Matrix ranks(values.rows(), values.cols());
  for (Index i = 0; i < values.rows(); ++i) {
    Vector sorted = reference.row(i);
    std::sort(sorted.begin(), sorted.end());
    const double range = sorted[sorted.size() - 1] - sorted[0];
    const double widest = range > 1e-12 * std::abs(sorted[0]) ? range / 1000 : infinity;
    for (Index j = 0; j < values.cols(); ++j) {
      const double x = values(i, j);
      const double tie = std::min(tolerance * std::abs(x), widest);
      const Index below = count_below({sorted.data(), sorted.data() + sorted.size()}, x - tie);
      Index above = below;
      while (above < sorted.size() && sorted[above] <= x + tie) ++above;
      ranks(i, j) = static_cast<double>(below + above) / static_cast<double>(2 * sorted.size());
    }
  }
  return ranks;
}

Matrix binned(const Matrix& ranks) {
  Matrix shares = Matrix::Zero(ranks.rows(), Scores::bins);
  for (Index j = 0; j < ranks.cols(); ++j) {
    for (Index i = 0; i < ranks.rows(); ++i) {
      shares(i, std::min(static_cast<Index>(ranks(i, j) * Scores::bins), Scores::bins - 1)) += 1;
    }
  }
  return shares / ranks.cols();
}

bool is_telling(const Matrix& chain) {
  return std::ranges::any_of(chain.rowwise(), [](const auto& row) {
    return std::unordered_set<double>(row.begin(), row.end()).size() >= telling_values;
  });
}

}  // namespace

Scorer::Scorer(const Fit& first, bool with_pairs, double tolerance)
    : is_gaussian(has_gaussian_form(first)),
      layout(layout_of(first, is_gaussian)),
      bets(bets_on(layout, pools_in(layout), with_pairs)),
      tolerance_(tolerance) {}

Scores Scorer::score(const Fit& fit) {
  if (has_gaussian_form(fit) != is_gaussian) {
    throw Malformed("some fits have chains, and others a mean and a cov");
  }
  const Vector truth =
      layout.table(is_gaussian ? with_chi_squared(fit.truth, 0) : fit.truth, 1, "truth");
  std::vector<Matrix> chains;
  for (const Quantities& chain : fit.chains) {
    chains.push_back(layout.table(chain, std::nullopt, fmt::format("chain {}", chains.size() + 1)));
  }
  note_repetition(truth, chains);
  Scores scores = is_gaussian ? score_gaussian(truth.head(layout.parameters), fit)
                              : score_chains(truth, chains);
  scores.truth = truth.head(layout.parameters);
  return scores;
}

// Each chain is the reference for the truth and for the next chain.
Scores Scorer::score_chains(const Vector& truth, const std::vector<Matrix>& chains) const {
  const Vector none = Vector::Zero(std::ssize(bets));
  const Matrix empty = Matrix::Zero(layout.rows(), Scores::bins);
  Scores scores{none, none, empty, empty, {}, -truth.head(layout.parameters)};
  const double share = 1 / static_cast<double>(chains.size());
  for (std::size_t c = 0; c < chains.size(); ++c) {
    const Matrix other = thinned(chains[(c + 1) % chains.size()]);
    Matrix values(other.rows(), other.cols() + 1);
    values << truth, other;
    const Matrix ranks = ranks_among_draws(thinned(chains[c]), values, tolerance_);
    const Matrix features = features_of(bets, ranks);
    scores.observed += share * features.col(0);
    scores.expected += share * features.rightCols(other.cols()).rowwise().mean();
    scores.observed_ranks += share * binned(ranks.col(0));
    scores.expected_ranks += share * binned(ranks.rightCols(other.cols()));
    scores.error += share * other.topRows(layout.parameters).rowwise().mean();
  }
  return scores;
}

// The χ² leaves out directions with no variance to speak of, in which there must be no error. The
// pairs are those of the whitened error, whose components are independent.
Scores Scorer::score_gaussian(const Vector& truth, const Fit& fit) const {
  const Index d = truth.size();
  if (fit.mean.size() != d || fit.cov.rows() != d || fit.cov.cols() != d) {
    throw Malformed(fmt::format("truth has {} numbers, but mean has {} and cov {} × {}", d,
                                fit.mean.size(), fit.cov.rows(), fit.cov.cols()));
  }
  if (!fit.mean.allFinite() || !fit.cov.allFinite()) {
    throw std::runtime_error("its mean or its cov is NaN or infinite");
  }
  const Eigen::ArrayXd error = fit.mean - truth;
  const Eigen::ArrayXd variances = fit.cov.diagonal();
  const Eigen::ArrayXd scales = (variances == 0).select(0, variances.abs().rsqrt());
  const Matrix correlation = scales.matrix().asDiagonal() * fit.cov * scales.matrix().asDiagonal();
  const auto [values, vectors] = symmetric_eigensystem(correlation);
  const double rounding = std::sqrt(tolerance_);
  if (values[0] < -rounding ||
      (correlation - correlation.transpose()).array().abs().maxCoeff() > rounding) {
    throw std::runtime_error("its cov is not symmetric and positive semidefinite");
  }
  const Vector z = -error * scales;
  const Index rank = (values.array() > tolerance_).count();
  const Vector along = vectors.transpose() * z;
  const Vector white = along.tail(rank).cwiseQuotient(values.tail(rank).cwiseSqrt());
  const bool strays = along.head(d - rank).norm() > 10 * rounding * std::sqrt(d) ||
                      (variances == 0 && error.abs() > tolerance_ * truth.array().abs()).any();
  Vector ranks(d + 1);
  ranks << z.unaryExpr(&normal_cdf),
      strays      ? 1
      : rank == 0 ? 0.5
                  : chi_squared_cdf(static_cast<double>(rank), white.squaredNorm());
  Vector varies(d + 1);  // a rank that is always ½ has no spread
  varies << (variances > 0).cast<double>(), rank > 0 ? 1 : 0;
  Vector white_ranks = Vector::Constant(d + 1, 0.5);
  if (rank == d) white_ranks.head(d) = (vectors * white).unaryExpr(&normal_cdf);

  Scores scores{features_of(bets, ranks),
                Vector::Constant(std::ssize(bets), 0.5),
                binned(ranks),
                Matrix::Constant(d + 1, Scores::bins, 1.0 / Scores::bins),
                {},
                error};
  const Vector of_pairs = features_of(bets, white_ranks);
  for (Index k = 0; k < std::ssize(bets); ++k) {
    const auto& [on, rows, other] = bets[k];
    if (on == Bet::On::spread) {
      scores.expected[k] = varies.segment(rows.first, rows.size).mean() / 3;
    }
    if (on == Bet::On::pair) scores.observed[k] = of_pairs[k];
  }
  return scores;
}

void Scorer::note_repetition(const Vector& truth, const std::vector<Matrix>& chains) {
  ++fits_;
  truths_.insert(fingerprint(truth));
  bool has_copies = false;
  for (std::size_t b = 1; b < chains.size(); ++b) {
    for (std::size_t a = 0; a < b; ++a) {
      const Index shared = std::min(chains[a].cols(), chains[b].cols());
      if (chains[a].leftCols(shared) != chains[b].leftCols(shared)) continue;
      has_copies = true;
      if (!is_telling(chains[a].leftCols(shared))) continue;
      throw Malformed(fmt::format("chains {} and {} are copies of each other, but they must be "
                                  "independent. Give each its own random numbers",
                                  a + 1, b + 1));
    }
  }
  fits_with_copies_ += has_copies ? 1 : 0;
  const std::size_t whole = fingerprint(truth) + (is_gaussian ? 0 : fingerprint(chains[0]));
  if (!replies_.insert(whole).second && (is_gaussian || is_telling(chains[0]))) {
    throw Malformed("it repeats an earlier fit. Does the program use its seed, and print every "
                    "digit?");
  }
}

void Scorer::require_variety() const {
  if (fits_ < 10) return;
  if (truths_.size() == 1) {
    throw BrokenSubject("the truth is the same in every fit, but each must draw it from the prior. "
                        "Does the program use its seed?");
  }
  if (fits_with_copies_ == fits_) {
    throw BrokenSubject("the chains are copies of each other in every fit, but they must be "
                        "independent. Give each its own random numbers");
  }
}

}  // namespace bayescheck::judging

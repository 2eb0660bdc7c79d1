// From a fit to the ranks of its truth.

#include "detail.hpp"
#include <bayescheck/check/engine/digits.hpp>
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

constexpr Index pilot_fits = 48;  // for the residuals
constexpr Index kept_truths = 400;

bool has_gaussian_form(const Fit& fit) {
  const bool is_gaussian = fit.mean.size() > 0 && fit.cov.size() > 0;
  if (!is_gaussian && !fit.draws.empty()) throw Malformed("draws belong beside a mean and a cov");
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
// round differently. In a chain that is hardly wider than that, only `rounding` makes a tie.
Matrix ranks_among_draws(const Matrix& sorted_columns, const Matrix& values, double tolerance,
                         double rounding) {
  Matrix ranks(values.rows(), values.cols());
  for (Index i = 0; i < values.rows(); ++i) {
    const auto sorted = sorted_columns.col(i);
    const double range = sorted[sorted.size() - 1] - sorted[0];
    const double widest = range > 1e-12 * std::abs(sorted[0]) ? range / 1000 : infinity;
    for (Index j = 0; j < values.cols(); ++j) {
      const double x = values(i, j);
      const double tie =
          std::max(std::min(tolerance * std::abs(x), widest), rounding * std::abs(x));
      const Index below = count_below({sorted.data(), sorted.data() + sorted.size()}, x - tie);
      Index above = below;
      while (above < sorted.size() && sorted[above] <= x + tie) ++above;
      ranks(i, j) = static_cast<double>(below + above) / static_cast<double>(2 * sorted.size());
    }
  }
  return ranks;
}

Matrix binned(const Matrix& ranks) {
  Matrix shares = Matrix::Zero(ranks.rows(), Tally::bins);
  for (Index j = 0; j < ranks.cols(); ++j) {
    for (Index i = 0; i < ranks.rows(); ++i) {
      shares(i, std::min(static_cast<Index>(ranks(i, j) * Tally::bins), Tally::bins - 1)) += 1;
    }
  }
  return shares / ranks.cols();
}

bool is_telling(const Matrix& chain) {
  return std::ranges::any_of(chain.rowwise(), [](const auto& row) {
    return std::unordered_set<double>(row.begin(), row.end()).size() >= telling_values;
  });
}

// A continuous truth has these many digits, and 40 bits of them repeat only by a fault.
bool is_telling_truth(const Vector& truth) {
  double bits = 0;
  for (const double x : truth) {
    if (std::abs(std::remainder(1e6 * x, 1)) > 1e-4) bits += is_single_precision(x) ? 20 : 40;
  }
  return bits >= 40;
}

void add_gaps(Tally& tally, const Matrix& chain, const Matrix& other) {
  const Index half = chain.cols() / 2;
  if (std::min(half, other.cols() / 2) < 2) return;
  for (Index i = 0; i < tally.error.size(); ++i) {
    const Eigen::ArrayXd x = chain.row(i).array() - other.row(i).mean();
    const double variance = x.square().mean();
    if (!(variance > 1e-12 * chain.row(i).cwiseAbs2().mean() && variance < infinity)) continue;
    tally.between_chains[i] += square(x.mean()) / variance;
    tally.between_halves[i] += square(x.head(half).mean() - x.tail(half).mean()) / variance;
  }
}

// The rank of x among independent draws, made exactly uniform. A draw that is NaN is outside the
// support, and so is lowest.
double uniform_rank(double x, const Matrix& draws, double tie, Random& random) {
  const auto above = static_cast<double>((draws.array() > x + tie).count());
  const auto ties = static_cast<double>(((draws.array() - x).abs() <= tie).count());
  return 1 - (above + random.uniform() * (ties + 1)) / static_cast<double>(draws.size() + 1);
}

}  // namespace

void Tally::operator+=(const Tally& more) {
  observed += more.observed;
  expected += more.expected;
  observed_ranks += more.observed_ranks;
  expected_ranks += more.expected_ranks;
  error += more.error;
  truth += more.truth;
  square_error += more.square_error;
  square_truth += more.square_truth;
  between_chains += more.between_chains;
  between_halves += more.between_halves;
  to_variance += more.to_variance;
  informative += more.informative;
}

FitRanker::FitRanker(const Fit& first, bool only_moments, double tolerance)
    : is_gaussian(has_gaussian_form(first)),
      layout(first.truth, 1, "truth", first.shapes),
      tolerance_(tolerance) {
  if (is_gaussian) {
    layout.names.insert(layout.names.end(), {chi_squared_name, narrow_name});
  } else {
    layout.require_loglik("truth");
    if (!only_moments) residuals_.emplace(layout, "the size of ");
  }
  features = features_of(layout, only_moments);
  // A Gaussian says nothing of how a parameter and a summary go together.
  std::erase_if(features, [&](const Feature& feature) {
    return is_gaussian && feature.is_pair() && feature.other >= layout.parameters;
  });
}

Tally FitRanker::empty_tally() const {
  Tally t;
  t.observed = t.expected = Vector::Zero(std::ssize(features));
  t.observed_ranks = t.expected_ranks = Matrix::Zero(layout.rows(), Tally::bins);
  t.error = t.between_chains = t.between_halves = t.to_variance = Vector::Zero(layout.parameters);
  t.informative = Vector::Ones(layout.rows());
  return t;
}

Tally FitRanker::rank(const Fit& fit, Random& random) {
  if (has_gaussian_form(fit) != is_gaussian) {
    throw Malformed("some fits have chains, and others a mean and a cov");
  }
  Matrix truth = layout.simulated(fit.truth, 1, "truth");
  std::vector<Matrix> chains;
  for (const Quantities& chain : fit.chains) {
    const std::string what = fmt::format("chain {}", chains.size() + 1);
    chains.push_back(layout.table(chain, std::nullopt, what));
    if (!chains.back().allFinite()) throw WrongAnswer(layout.flaw_in(chains.back(), what));
  }
  note_repetition(truth, chains, fit.mean);
  std::vector<Matrix*> tables{&truth};
  for (Matrix& chain : chains) tables.push_back(&(chain = thinned(chain)));
  if (!is_gaussian) rounding_.clean(tables, layout.parameters);
  if (residuals_ && truths_.cols() == pilot_fits) residuals_->fit(truths_, rounding_.share());
  if (truths_.cols() < kept_truths) {
    truths_.conservativeResize(truth.rows(), truths_.cols() + 1);
    truths_.rightCols(1) = truth;
  }
  // Within a narrow posterior a residual ranks as its parameter does, but its size does not.
  for (Matrix* table : residuals_ ? tables : std::vector<Matrix*>()) {
    *table = residuals_->appended_to(*table);
    auto sizes = table->bottomRows(layout.rows() - layout.reported);
    sizes = sizes.cwiseAbs();
  }
  Tally tally = is_gaussian ? in_gaussian(truth, fit, random) : among_chains(truth, chains);
  tally.truth = truth.col(0).head(layout.parameters) - truths_.col(0).head(layout.parameters);
  tally.square_truth = tally.truth.cwiseAbs2();
  tally.square_error = tally.error.cwiseAbs2();
  return tally;
}

// Each chain is the reference for the truth and for the next chain.
Tally FitRanker::among_chains(const Matrix& truth, const std::vector<Matrix>& chains) const {
  Tally tally = empty_tally();
  const double share = 1 / static_cast<double>(chains.size());
  for (std::size_t c = 0; c < chains.size(); ++c) {
    const Matrix& other = chains[(c + 1) % chains.size()];
    const Index few = std::min<Index>(other.cols(), 8);
    Matrix points(other.rows(), 1 + other.cols() + few);
    Matrix sorted = chains[c].transpose();
    for (auto column : sorted.colwise()) std::sort(column.begin(), column.end());
    // Shrinking some points towards the medians is as if the reference were stretched.
    const Vector medians = sorted.row(sorted.rows() / 2);
    points << truth, other,
        ((other.leftCols(few).colwise() - medians) / trial_stretch).colwise() + medians;
    const Matrix all = ranks_among_draws(sorted, points, tolerance_, rounding_.share());
    const Matrix ranks = all.leftCols(1 + other.cols());
    tally.to_variance +=
        share *
        answer_to_stretch(ranks.middleCols(1, few), all.rightCols(few)).head(layout.parameters);
    const Matrix values = values_of(features, ranks);
    tally.observed += share * values.col(0);
    tally.expected += share * values.rightCols(other.cols()).rowwise().mean();
    tally.observed_ranks += share * binned(ranks.col(0));
    tally.expected_ranks += share * binned(ranks.rightCols(other.cols()));
    tally.error += share * (other.rowwise().mean() - truth).topRows(layout.parameters);
    add_gaps(tally, chains[c], other);
  }
  return tally;
}

// Rounding may have changed the variance along the narrowest directions of the correlations. So
// they have a χ² of their own, with the most that this variance could be. What has no variance and
// no error gets a random rank.
Tally FitRanker::in_gaussian(const Vector& truth, const Fit& fit, Random& random) const {
  const Index d = layout.parameters;
  if (fit.mean.size() != d || fit.cov.rows() != d || fit.cov.cols() != d) {
    throw Malformed(fmt::format("truth has {} numbers, but mean has {} and cov {} × {}", d,
                                fit.mean.size(), fit.cov.rows(), fit.cov.cols()));
  }
  if (!fit.mean.allFinite() || !fit.cov.allFinite()) {
    throw WrongAnswer("its mean or its cov is NaN or infinite");
  }
  Tally tally = empty_tally();
  tally.error = fit.mean - truth.head(d);
  const Eigen::ArrayXd variances = fit.cov.diagonal();
  const Vector scales = (variances == 0).select(0, variances.abs().rsqrt());
  const Matrix correlation = scales.asDiagonal() * fit.cov * scales.asDiagonal();
  const double limit = std::sqrt(tolerance_);
  const auto [values, vectors] =
      correlation.allFinite() ? symmetric_eigensystem(correlation) : Eigensystem{scalar(-1), {}};
  if (values[0] < -limit ||
      (correlation - correlation.transpose()).array().abs().maxCoeff() > limit) {
    throw WrongAnswer("its cov is not symmetric and positive semidefinite");
  }
  const Vector z = (-tally.error.cwiseProduct(scales)).cwiseMin(1e100).cwiseMax(-1e100);
  const Eigen::ArrayXd squares = (vectors.transpose() * z).array().square();
  Digits digits;
  digits.add(fit.cov);
  digits.add(fit.mean);
  const bool has_floats = std::ranges::any_of(fit.cov.reshaped(), is_single_precision);
  const double rounding =
      static_cast<double>(d) * std::max(has_floats ? 1e-6 : 1e-10, digits.relative_step());
  const Index wide = (values.array() > std::max(tolerance_, 100 * rounding)).count();
  const auto rank_of = [](const Eigen::ArrayXd& terms) {
    return chi_squared_cdf(static_cast<double>(terms.size()), terms.sum());
  };
  Vector ranks = Vector::NullaryExpr(layout.rows(), [&] { return random.uniform(); });
  ranks.head(d) = (variances > 0).select(z.unaryExpr(&normal_cdf), ranks.head(d));
  tally.informative.head(d) = tally.to_variance = (variances > 0).cast<double>();
  if (wide > 0) ranks[layout.reported] = rank_of(squares.tail(wide) / values.tail(wide).array());
  const bool strays =
      (variances == 0 && tally.error.array().abs() > tolerance_ * truth.head(d).array().abs())
          .any();
  const Eigen::ArrayXd most =
      values.head(d - wide).array().abs() + std::max(rounding, -10 * values[0]);
  ranks[layout.reported + 1] = strays ? 1 : wide < d ? rank_of(squares.head(d - wide) / most) : 0.5;
  if (std::ssize(fit.draws) > layout.reported - d)
    throw Malformed("draws has more than truth's loglik and logprior");
  for (Index i = d; i < layout.reported; ++i) {
    const auto draws = std::ranges::find(fit.draws, layout.names[i], &Quantity::name);
    if (draws == fit.draws.end() || draws->values.size() == 0) {
      throw Malformed(fmt::format(
          "truth has {0}, so draws must have {0} at draws from the Gaussian", layout.names[i]));
    }
    ranks[i] = uniform_rank(truth[i], draws->values, 1e-12 * std::abs(truth[i]), random);
    tally.informative[i] = (draws->values.array() == truth[i]).all() ? 0 : 1;
  }
  tally.observed = values_of(features, ranks);
  tally.expected = normal_means(features, correlation);
  tally.observed_ranks = binned(ranks);
  tally.expected_ranks.setConstant(1.0 / Tally::bins);
  return tally;
}

void FitRanker::note_repetition(const Vector& truth, const std::vector<Matrix>& chains,
                                const Vector& mean) {
  ++fits_;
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
  const std::size_t whole =
      fingerprint(truth) + 3 * fingerprint(is_gaussian ? Matrix(mean) : chains[0]);
  if (!replies_.insert(whole).second &&
      (is_gaussian ? is_telling_truth(truth) : is_telling(chains[0]))) {
    throw Malformed("it repeats an earlier fit. Does the program use its seed, and print every "
                    "digit?");
  }
}

void FitRanker::require_variety() const {
  if (fits_ < 10) return;
  if ((truths_.colwise() - truths_.col(0)).isZero(0)) {
    throw BrokenSubject("the truth is the same in every fit, but each must draw it from the prior. "
                        "Does the program use its seed?");
  }
  if (fits_with_copies_ == fits_) {
    throw BrokenSubject("the chains are copies of each other in every fit, but they must be "
                        "independent. Give each its own random numbers");
  }
}

}  // namespace bayescheck::judging

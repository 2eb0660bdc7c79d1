// A sampler's ends against the posterior, and its gradients against the right ones.

#include "detail.hpp"
#include <bayescheck/check/engine/comparison.hpp>

#include <cmath>

namespace bayescheck::judging {

namespace {

Layout layout_of_states(const SamplerTarget& target, Index dimension) {
  Layout layout(dimension == 1 ? Names{"the states"} : component_names(dimension));
  layout.names.emplace_back(target.posterior() != nullptr ? "the χ² distance from the mean"
                                                          : "the potential");
  ++layout.reported;
  return layout;
}

}  // namespace

LawOfEnds::LawOfEnds(const SamplerTarget& target, Index dimension, Random& random)
    : target_(target),
      random_(random),
      layout_(layout_of_states(target, dimension)),
      samples_(layout_) {
  samples_.set_pilot(with_summary(target.draw(512, random)));
  if (target.posterior() == nullptr) return;
  features_ = features_of(layout_);
  std::erase_if(features_, [&](const Feature& f) { return f.is_pair() && f.other == dimension; });
  const Matrix cov = target.posterior()->covariance();
  sds_ = cov.diagonal().cwiseSqrt();
  means_ = normal_means(features_, cov.cwiseQuotient(sds_ * sds_.transpose()));
}

Matrix LawOfEnds::with_summary(const Matrix& points) const {
  const Gaussian* posterior = target_.posterior();
  const Vector summary = posterior != nullptr
                             ? Vector(posterior->whiten(points).colwise().squaredNorm())
                             : target_.potentials(points);
  return stacked(points, summary.array().isFinite().select(summary, 1e300).transpose());
}

Scores LawOfEnds::scores() const {
  return target_.posterior() != nullptr ? scores_of(features_, layout_, true) : samples_.scores();
}

Matrix LawOfEnds::score(const Matrix& ends) {
  Matrix rows = with_summary(ends);
  if (target_.posterior() == nullptr) {
    return samples_.score({with_summary(target_.draw(ends.cols(), random_)), rows});
  }
  const Index d = ends.rows();
  const Vector& mean = target_.posterior()->mean();
  for (auto x : rows.colwise()) {
    for (Index i = 0; i < d; ++i) x[i] = normal_cdf((x[i] - mean[i]) / sds_[i]);
    // A state that is near the mean is no outlier, and a rounded one may be right on it.
    x[d] = std::max(chi_squared_cdf(static_cast<double>(d), x[d]), 1e-9);
  }
  return values_of(features_, rows).colwise() - means_;
}

std::optional<Undecided> LawOfEnds::review(Scores& scores) const {
  const Index d = layout_.parameters;
  if (target_.posterior() == nullptr) {
    samples_.set_effects(scores);
    set_effects(scores, layout_, d, std::nullopt);
    return samples_.wild_ends();
  }
  for (Index i = 0; i < d; ++i) set_effects(scores, layout_, i, Sensitivity{});
  scores[location_of(d)].error = Error::all_variances;
  scores[location_of(d)].effect = [d](double change) {
    return fisher_cdf(static_cast<double>(d), 1 + change) - 0.5;
  };
  return std::nullopt;
}

// Against a Gaussian, the reference is given its exact means and variances.
Finding LawOfEnds::describe(const Evidence& evidence, const Matrix& ends) const {
  if (target_.posterior() == nullptr) return samples_.describe(evidence);
  Matrix exact = target_.draw(ends.cols(), random_);
  exact.colwise() -= exact.rowwise().mean().eval();
  exact.rowwise().normalize();
  exact =
      (std::sqrt(ends.cols()) * sds_.asDiagonal() * exact).colwise() + target_.posterior()->mean();
  return describe_difference({with_summary(exact), with_summary(ends)}, layout_.parameters,
                             features_, evidence);
}

std::optional<Finding> wrong_gradient(const Matrix& starts, const Matrix& observed,
                                      const Matrix& expected, double tolerance) {
  require_shape("the gradients", observed, expected.rows(), expected.cols());
  const Matrix scales = expected.cwiseAbs().colwise() + expected.cwiseAbs().rowwise().mean().eval();
  const auto right =
      ((observed - expected).array().abs() <= tolerance * scales.array()).colwise().all().eval();
  const Index k = std::find(right.begin(), right.end(), false) - right.begin();
  if (k == right.size()) return std::nullopt;
  const std::string place = starts.rows() > 3 ? "a start" : to_text(Vector(starts.col(k)));
  return compare("the gradient of the log posterior at " + place, observed.col(k), expected.col(k),
                 scales.col(k), tolerance);
}

}  // namespace bayescheck::judging

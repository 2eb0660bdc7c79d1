#include <bayescheck/check/engine/average.hpp>
#include <bayescheck/check/engine/comparison.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace bayescheck::judging {
namespace {

constexpr double clip = 5;  // slacks

auto scores(const auto& errors) {
  return (errors / clip).max(-1).min(1);
}

}  // namespace

// Where the exact sd is 0, an error has no size.
void add_outputs(Outputs& outputs, const MeanAndCovariance& observed,
                 const MeanAndCovariance& exact, double slack, const std::string& suffix) {
  const Index n = exact.mean.size();
  require_shape("the mean" + suffix, observed.mean, n, 1);
  require_shape("the covariance" + suffix, observed.cov, n, n);
  const Vector sd = exact.cov.diagonal().cwiseAbs().cwiseSqrt();
  const auto of = [&](Index i) { return n == 1 ? "" : fmt::format(" of component {}", i + 1); };
  for (Index i = 0; i < n; ++i) {
    if (sd[i] == 0) continue;
    outputs.push_back(
        {"the mean" + of(i) + suffix, observed.mean[i], exact.mean[i], sd[i], slack, Moment::mean});
  }
  for (Index i = 0; i < n; ++i) {
    for (Index j = i; j >= 0; --j) {
      if (sd[i] * sd[j] == 0) continue;
      const std::string name =
          i == j ? "the variance" + of(i)
                 : fmt::format("the covariance of components {} and {}", j + 1, i + 1);
      // Of the two mirrored entries, the one that is further off. NaN is furthest.
      const double lower = observed.cov(i, j);
      const double upper = observed.cov(j, i);
      const bool is_lower_worse = std::isnan(lower) || std::abs(lower - exact.cov(i, j)) >=
                                                           std::abs(upper - exact.cov(i, j));
      outputs.push_back({name + suffix, is_lower_worse ? lower : upper, exact.cov(i, j),
                         sd[i] * sd[j], slack * (2 + slack),
                         i == j ? Moment::variance : Moment::other});
    }
  }
}

AverageExperiment::AverageExperiment(std::function<Outputs()> ask) : ask_(std::move(ask)) {
  cost = {.least = 1, .most = 1};
  first = 96;
  enough = 192;
  most = 5000;
}

void AverageExperiment::draw(Index /*units*/) {
  const Outputs outputs = ask_();
  const Index size = std::ssize(outputs);
  if (!test_) {
    outputs_ = outputs;
    test_.emplace(Vector::Constant(size, -1 / clip), Vector::Constant(size, 1 / clip));
  }
  if (outputs.size() != outputs_.size()) throw std::length_error("only some answers have all keys");
  errors_.conservativeResize(size, errors_.cols() + 1);
  for (Index k = 0; k < size; ++k) {
    const Output& output = outputs[k];
    if (!std::isfinite(output.observed)) {
      throw std::range_error(output.name + " is not a finite number");
    }
    errors_(k, errors_.cols() - 1) = (output.observed - output.exact) / output.unit / output.slack;
  }
  test_->add(scores(errors_.rightCols(1).array()));
}

std::vector<TestResult> AverageExperiment::tests(double level) const {
  return {test_->result(level)};
}

bool AverageExperiment::is_random() const {
  return errors_.leftCols(errors_.cols() - 1) != errors_.rightCols(errors_.cols() - 1);
}

// The first output that is clearly beyond its slack, since the later ones build on it.
Finding AverageExperiment::finding() const {
  const Vector excess =
      Vector::NullaryExpr(errors_.rows(), [&](Index k) { return test_->excess(k); });
  const Index k =
      std::ranges::find_if(
          excess, [clear = std::min(4.0, excess.maxCoeff())](double z) { return z >= clear; }) -
      excess.begin();
  const auto& [name, observed, exact, unit, slack, moment] = outputs_[k];
  const double error = errors_.row(k).mean() * slack;
  const std::string direction = error > 0 ? " too high" : " too low";
  const std::string size = moment == Moment::variance ? describe_ratio(1 + error)
                           : moment == Moment::mean
                               ? to_text(std::abs(error), 2) + " sd" + direction
                               : to_text(std::abs(error) * unit, 2) + direction;
  const std::string allowed = moment == Moment::variance ? to_text(100 * slack, 2) + "%"
                              : moment == Moment::mean   ? to_text(slack, 2) + " sd"
                                                         : to_text(slack * unit, 2);
  return {"the average of " + name, exact, exact + error * unit,
          fmt::format("On average over {} answers, {} is {}, where the slack is {}.",
                      errors_.cols(), name, size, allowed)};
}

// The shift of these very errors that would give their scores a mean which the test catches.
double AverageExperiment::detectable(Index output, double level) const {
  const double needed = test_->detectable(output, level, static_cast<double>(errors_.cols()));
  if (!(needed < 1)) return infinity;
  const Eigen::ArrayXd noise = errors_.row(output).array() - errors_.row(output).mean();
  double shift = needed * clip;
  while (std::min(scores(shift + noise).mean(), scores(shift - noise).mean()) < needed) {
    shift *= 1.02;
  }
  return shift * outputs_[output].slack;
}

Outcome AverageExperiment::assess(const std::vector<TestResult>& tests) {
  if (!tests[0].passed()) return {finding()};
  Outcome outcome{.note = fmt::format("{} answers", errors_.cols()), .excludes = Excluded{}};
  Excluded& excluded = *outcome.excludes;
  for (Index k = 0; k < errors_.rows(); ++k) {
    outcome.suspicious = outcome.suspicious || test_->excess(k) > 0;
    if (outputs_[k].moment == Moment::other) continue;
    const double error = detectable(k, tests[0].level);
    if (outputs_[k].moment == Moment::mean) {
      excluded.mean = std::max(excluded.mean, error);
      excluded.slack = std::max(excluded.slack, outputs_[k].slack);
    } else {
      excluded.variance = std::max(excluded.variance, error);
    }
  }
  return outcome;
}

Field slack_option(double& slack) {
  return option("slack S", &slack,
                fmt::format("The bias allowed to a Monte Carlo method beyond that of its sample "
                            "size, in sds (default: {})",
                            usual_slack),
                between(slack, 0.001, most_slack), omissible);
}

}  // namespace bayescheck::judging

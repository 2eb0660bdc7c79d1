#include <bayescheck/check/engine/average.hpp>
#include <bayescheck/check/engine/comparison.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace bayescheck::judging {
namespace {

double clip_of(const Output& output) {
  return std::max(5 * output.slack, 0.25);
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
  plan = {.noun = "answers", .first = 64, .enough = 192, .most = 5000};
}

// Its effect is that of a shift of these very errors, in whichever direction shows less.
Score AverageExperiment::score_of(Index output) const {
  const Output& own = outputs_[output];
  const double clip = clip_of(own);
  Score score{.name = own.name,
              .allowed = {-own.slack / clip, own.slack / clip},
              .tier = static_cast<int>(output),  // the later outputs build on the earlier
              .error = own.moment == Moment::mean ? Error::shift : Error::variance};
  if (own.moment == Moment::other) return score;
  score.effect = [this, output, clip](double size) {
    const Eigen::ArrayXd noise = errors_.row(output).array() - errors_.row(output).mean();
    return std::min((size + noise).max(-clip).min(clip).mean(),
                    (size - noise).max(-clip).min(clip).mean()) /
           clip;
  };
  return score;
}

std::variant<Matrix, Fail> AverageExperiment::draw(Index /*units*/) {
  const Outputs outputs = ask_();
  const Index size = std::ssize(outputs);
  if (outputs_.empty()) outputs_ = outputs;
  if (outputs.size() != outputs_.size()) throw WrongAnswer("only some answers have all keys");
  errors_.conservativeResize(size, errors_.cols() + 1);
  Matrix values(size, 1);
  for (Index k = 0; k < size; ++k) {
    const Output& output = outputs[k];
    if (!std::isfinite(output.observed)) throw WrongAnswer(output.name + " is not a finite number");
    if (std::ssize(scores) == k) scores.push_back(score_of(k));
    const double error = errors_(k, errors_.cols() - 1) =
        (output.observed - output.exact) / output.unit;
    values(k) = std::clamp(error / clip_of(output), -1.0, 1.0);
  }
  return values;
}

Fail AverageExperiment::describe(const Evidence& evidence) {
  const Index k = evidence.suspects()[0];
  const auto& [name, observed, exact, unit, slack, moment] = outputs_[k];
  const double error = errors_.row(k).mean();
  const std::string direction = error > 0 ? " too high" : " too low";
  const std::string size = moment == Moment::variance ? describe_ratio(1 + error)
                           : moment == Moment::mean
                               ? to_text(std::abs(error), 2) + " sd" + direction
                               : to_text(std::abs(error) * unit, 2) + direction;
  const std::string allowed = moment == Moment::variance ? to_text(100 * slack, 2) + "%"
                              : moment == Moment::mean   ? to_text(slack, 2) + " sd"
                                                         : to_text(slack * unit, 2);
  return {{"the average of " + name, exact, exact + error * unit,
           fmt::format("On average over {} answers, {} is {}, where the slack is {}.",
                       errors_.cols(), name, size, allowed)}};
}

Outcome AverageExperiment::review(const Evidence& /*evidence*/, double /*level*/) {
  return Pass{.caveat = "It cannot see errors that cancel on average, or that are rare.",
              .slack = outputs_[0].slack};
}

Field slack_option(double& slack) {
  return option("slack S", &slack,
                fmt::format("The bias allowed to a Monte Carlo method beyond that of its sample "
                            "size, in sds (default: {})",
                            usual_slack),
                between(slack, 0.001, most_slack), omissible);
}

}  // namespace bayescheck::judging

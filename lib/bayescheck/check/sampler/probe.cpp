// Asking a sampler, and comparing its answer with the right one.

#include "detail.hpp"
#include <bayescheck/check/engine/comparison.hpp>
#include <bayescheck/check/engine/ingredients.hpp>
#include <bayescheck/core/dense.hpp>

#include <fmt/format.h>

#include <cmath>

namespace bayescheck::judging {

Probe::Probe(const Subject& sampler, const SamplerProblem& posed)
    : subject(sampler), problem(posed), target(posed) {}

// Walkers that interact need a few for each dimension, and like an even number.
Cost Probe::cost() const {
  const Index d = problem.mean.size();
  const Index least = 16 * ((d + 3) / 4);
  return {.least = least,
          .most = std::max(least, std::min<Index>(4000, 12'000 / d / 16 * 16)),
          .work = static_cast<double>(problem.steps)};
}

SamplerAnswer Probe::ask(Index count, Random& random) {
  problem.seed = request_seed(random);
  problem.starts = target.draw(count, random);
  problem.hot_starts.clear();
  for (const double power : problem.powers) {
    SamplerProblem tempered = problem;
    tempered.R /= power;
    problem.hot_starts.push_back(SamplerTarget(tempered).draw(count, random));
  }
  SamplerAnswer answer = subject(problem);
  require_shape("the states", answer.states, problem.starts.rows(), count);
  moved.append({problem.starts, answer.states});
  return answer;
}

void Probe::grow(Index total, Inquiry& inquiry) {
  if (has_many_dimensions(problem)) total /= 4;
  Cost each = cost();
  inquiry.budget.spend(total - moved.starts.cols(), each,
                       [&](Index count) { ask(count, inquiry.random); });
  if (!moved.ends.allFinite()) throw std::domain_error("a state is not a finite number");
}

std::vector<TestResult> test_ends(const Probe& probe, double level) {
  const Gaussian& posterior = *probe.target.posterior();
  const Matrix& ends = probe.moved.ends;
  const Index d = ends.rows();
  if (d == 1) return test_law(probe.moved, posterior, level);
  std::vector<TestResult> results = has_many_dimensions(probe.problem)
                                        ? test_gaussian(ends, posterior, level / 3)
                                        : test_law(probe.moved, posterior, level / 3);
  const auto add = [&](const Matrix& sample, const Gaussian& law, double share,
                       const std::string& of) {
    for (const TestResult& test : test_gaussian(sample, law, share)) {
      results.emplace_back(test).statistic += of;
    }
  };
  add(posterior.whiten(ends).reshaped(1, ends.size()), Gaussian(0, 1), level / 3,
      " of all components");
  for (Index i = 0; i < d; ++i) {
    add(ends.row(i), posterior.marginal({i}), level / 3 / static_cast<double>(d),
        fmt::format(" of x{}", i + 1));
  }
  return results;
}

Finding difference_of_ends(const Probe& probe, const TestResult& failure, Random random) {
  const Gaussian& posterior = *probe.target.posterior();
  const Matrix& ends = probe.moved.ends;
  const Index d = ends.rows();
  const auto n = static_cast<double>(ends.cols());
  const Vector mean = ends.rowwise().mean();
  const Matrix centred = ends.colwise() - mean;
  const Matrix observed = product(centred, Matrix(centred.transpose())) / n;
  const Matrix expected = posterior.covariance();
  const Eigen::ArrayXd ratios = observed.diagonal().cwiseQuotient(expected.diagonal());
  const Names names = d == 1 ? Names{"the states"} : component_names(d);

  Finding finding{"the " + failure.statistic, failure.expected, failure.observed, ""};
  double strongest = fitting_score;
  const auto consider = [&](double score, const Finding& difference) {
    if (std::abs(score) > strongest) {
      std::tie(strongest, finding) = std::pair(std::abs(score), difference);
    }
  };
  const auto correlation = [](const Matrix& c, Index i, Index j) {
    return c(i, j) / std::sqrt(c(i, i) * c(j, j));
  };
  for (Index i = 0; i < d; ++i) {
    consider((mean[i] - posterior.mean()[i]) * std::sqrt(n / expected(i, i)),
             {"the mean of " + names[i], posterior.mean()[i], mean[i],
              describe_mean_error(scalar(mean[i]), scalar(posterior.mean()[i]),
                                  scalar(expected(i, i)))});
    consider(std::log(ratios[i]) * std::sqrt(n / 2),
             {"the variance of " + names[i], expected(i, i), observed(i, i),
              "It is " + describe_ratio(ratios[i]) + "."});
    for (Index j = 0; j < i; ++j) {
      const double right = correlation(expected, i, j);
      const double seen = correlation(observed, i, j);
      consider((std::atanh(seen) - std::atanh(right)) * std::sqrt(n),
               {fmt::format("the correlation of {} and {}", names[j], names[i]), right, seen, ""});
    }
  }
  if (has_many_dimensions(probe.problem) || strongest == fitting_score) {
    consider(std::log(ratios.mean()) * std::sqrt(n * static_cast<double>(d) / 2),
             {"the average variance of the components", expected.diagonal().mean(),
              observed.diagonal().mean(), "It is " + describe_ratio(ratios.mean()) + "."});
  }
  if (strongest == fitting_score) {
    const Matrix exact = posterior.sample(random, ends.cols());
    for (Index i = 0; i < d; ++i) {
      const auto [quantile, score] = quantile_gap(ends.row(i), exact.row(i), names[i]);
      consider(score, quantile);
    }
  }
  return finding;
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

#include <bayescheck/check/ladder.hpp>
#include <bayescheck/core/require.hpp>
#include <bayescheck/core/text.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace bayescheck::judging {
namespace {

using Status = CaseResult::Status;

std::string diagnose(const Finding& finding, const Case& which, bool simpler_passed) {
  std::string text =
      which.ill_conditioned ? fmt::format("Digits are lost on {}.", which.feature)
      : simpler_passed
          ? fmt::format("Simpler problems pass; the failure comes with {}.", which.feature)
          : fmt::format("It fails with {}.", which.feature);
  return finding.diagnosis.empty() ? text : text + " " + finding.diagnosis;
}

void conclude(Judgement& judgement, const std::function<std::string()>& excludes) {
  const auto count = [&](Status status) {
    return std::ranges::count(judgement.cases, status, &CaseResult::status);
  };
  if (count(Status::fail) > 0) {
    judgement.verdict = Verdict::fail;
    judgement.summary = judgement.findings.front().diagnosis;
  } else if (count(Status::inconclusive) > 0) {
    judgement.summary =
        std::ranges::find(judgement.cases, Status::inconclusive, &CaseResult::status)->note;
  } else if (count(Status::pass) + count(Status::imprecise) == 0) {
    judgement.summary = "every problem was skipped, so nothing was judged";
  } else {
    judgement.verdict = Verdict::pass;
    judgement.summary =
        fmt::format("{} problems passed, which excludes {}", count(Status::pass), excludes());
    if (count(Status::skip) > 0) {
      judgement.summary += fmt::format("; {} skipped", count(Status::skip));
    }
    if (count(Status::imprecise) > 0) {
      judgement.summary +=
          fmt::format("; {} ill-conditioned lost digits, which only a strict check fails",
                      count(Status::imprecise));
    }
  }
}

}  // namespace

void validate(const JudgeOptions& options) {
  const Require require("a judge");
  require.that(options.alpha > 0 && options.alpha < 1, "alpha", options.alpha, "in (0, 1)");
  require.that(options.tolerance > 0 && options.tolerance < 1, "tolerance", options.tolerance,
               "in (0, 1)");
  require.at_least("draws", static_cast<double>(options.draws), 100);
}

Judgement climb(const std::vector<Case>& cases, const JudgeOptions& options,
                const std::function<Outcome(const Case&, Allowance&)>& run,
                const std::function<std::string()>& excludes) {
  validate(options);
  Judgement judgement;
  bool simpler_passed = false;
  for (const Case& which : options.only ? std::vector{*options.only} : cases) {
    if (options.on_case) options.on_case(which.feature);
    Allowance allowance{Random(options.seed, which.feature),
                        options.alpha / static_cast<double>(cases.size()),
                        options.draws / std::ssize(cases), options.tolerance};
    Outcome outcome;
    try {
      outcome = run(which, allowance);
    } catch (const Unsupported& why) {
      judgement.cases.push_back({which.feature, Status::skip, why.what()});
      continue;
    } catch (const BrokenSubject&) {
      throw;
    } catch (const std::exception& error) {
      outcome.finding = {"the answer", not_a_number, not_a_number,
                         fmt::format("It ends in the error: {}", error.what())};
    }
    judgement.draws += outcome.draws;
    if (!outcome.finding) {
      judgement.cases.push_back({which.feature,
                                 outcome.inconclusive ? Status::inconclusive : Status::pass,
                                 outcome.note});
      simpler_passed = true;
      continue;
    }
    Finding& finding = *outcome.finding;
    finding.diagnosis = diagnose(finding, which, simpler_passed);
    finding.fails = options.strict || !which.ill_conditioned;
    if (!finding.where) finding.where = which;
    judgement.cases.push_back(
        {which.feature, finding.fails ? Status::fail : Status::imprecise, finding.check});
    judgement.findings.insert(finding.fails ? judgement.findings.begin() : judgement.findings.end(),
                              finding);
    if (finding.fails) break;
  }
  conclude(judgement, excludes);
  return judgement;
}

void require_shape(const std::string& what, const Matrix& answer, Index rows, Index columns) {
  if (answer.rows() == rows && answer.cols() == columns) return;
  throw std::length_error(fmt::format("{} must be {} × {}, but is {} × {}", what, rows, columns,
                                      answer.rows(), answer.cols()));
}

std::optional<Finding> compare(const std::string& what, const Matrix& observed,
                               const Matrix& expected, const Matrix& scales, double tolerance) {
  require_shape(what, observed, expected.rows(), expected.cols());
  const auto relative = [](double gap, double scale) {
    return std::isnan(gap) ? infinity : gap == 0 ? 0 : std::abs(gap) / scale;
  };
  Index i = 0;
  Index j = 0;
  if ((observed - expected).binaryExpr(scales, relative).maxCoeff(&i, &j) <= tolerance) {
    return std::nullopt;
  }
  const std::string place = expected.size() == 1   ? ""
                            : expected.cols() == 1 ? fmt::format(", entry [{}]", i)
                                                   : fmt::format(", entry [{}, {}]", i, j);
  return Finding{what + place, expected(i, j), observed(i, j),
                 std::isfinite(observed(i, j)) ? "" : "The answer is not a finite number."};
}

Vector mean_scales(const Vector& mean, const Matrix& covariance) {
  return mean.cwiseAbs() + covariance.diagonal().cwiseAbs().cwiseSqrt();
}

Matrix covariance_scales(const Matrix& covariance) {
  const Vector sd = covariance.diagonal().cwiseAbs().cwiseSqrt();
  return sd * sd.transpose();
}

std::string excludes_relative_error(double tolerance) {
  return "a relative error above " + to_text(tolerance) + " on them";
}

std::vector<double> overall_scales(double tolerance) {
  return tolerance > 1e-5 ? std::vector{1e-6, 1e6} : std::vector{1e-6, 1e6, 1e-12, 1e12};
}

Matrix random_matrix(Index rows, Index columns, Random& random) {
  return Matrix::NullaryExpr(rows, columns,
                             [&] { return std::round(200 * random.uniform() - 100) / 100; });
}

Matrix random_covariance(Index size, Random& random) {
  const Matrix root = random_matrix(size, size, random);
  return (100 * root.lazyProduct(root.transpose()) + 50 * Matrix::Identity(size, size))
             .array()
             .round() /
         100;
}

std::optional<TestResult> worst_failure(const std::vector<TestResult>& tests) {
  const auto worst = std::ranges::max_element(tests, {}, &TestResult::load);
  return worst == tests.end() || worst->passed() ? std::nullopt : std::optional(*worst);
}

Sequence test_in_batches(double level, Index most_draws, Index enough,
                         const std::function<void(Index)>& draw,
                         const std::function<std::vector<TestResult>(double)>& tests) {
  constexpr std::array divisors{128, 32, 8, 3, 1};
  constexpr int last_certain = 8;
  constexpr double suspicion = 0.1;
  Sequence sequence;
  for (const int divisor : divisors) {
    const Index total = std::max<Index>(most_draws / divisor, 2);
    const bool certain = divisor >= last_certain || sequence.draws < enough;
    if (!certain && !worst_failure(tests(suspicion))) break;
    draw(total - sequence.draws);
    sequence.draws = total;
    std::vector<TestResult> results = tests(level / divisors.size());
    if ((sequence.failure = worst_failure(results))) break;
    if (certain) sequence.guaranteed = std::move(results);
  }
  return sequence;
}

}  // namespace bayescheck::judging

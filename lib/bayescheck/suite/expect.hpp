#pragma once

// The assertions of a claim. Each records its predicted and observed values under a label, and the
// worst case of each label goes into the report. Infinity is a value, but a NaN fails every one.
// They all work inside `for_all`, except the statistical ones.

#include <bayescheck/check/judgement.hpp>
#include <bayescheck/stats/exact_tests.hpp>
#include <bayescheck/stats/rate.hpp>
#include <bayescheck/suite/golden.hpp>
#include <bayescheck/suite/tolerance.hpp>

#include <source_location>
#include <string>

namespace bayescheck {

/// A check's name, and the line that wrote it.
struct Label {
  template <std::convertible_to<std::string> Text>
  // NOLINTNEXTLINE(google-explicit-constructor)
  Label(Text text, std::source_location at = std::source_location::current())
      : text(std::move(text)), location(at) {}

  std::string text;
  std::source_location location;
};

/// Exactly, or within the tolerance.
void expect_equal(const Label& label, double observed, double predicted);
void expect_close(const Label& label, double observed, double predicted,
                  const Tolerance& tolerance);

/// Entry by entry. A relative tolerance refers to the largest predicted entry. Throws on unequal
/// shapes.
void expect_close(const Label& label, const Matrix& observed, const Matrix& predicted,
                  const Tolerance& tolerance);

/// One of the summands of a bound.
struct Term {
  std::string name;
  double value;
};

/// ≤, ≥, < and >. The slack is for rounding, where a bound can be attained.
///
/// One term of a bound often attains it in a trivial case, so that observed/bound says nothing of
/// the others. If the terms are named, the search climbs the share used of each, which is (observed
/// − the rest of the bound)/term, and the largest are recorded. A share above 0 shows that the
/// bound is false without that term.
void expect_at_most(const Label& label, double observed, double bound, const Tolerance& slack = {},
                    const std::vector<Term>& terms = {});
void expect_at_least(const Label& label, double observed, double bound,
                     const Tolerance& slack = {});
void expect_below(const Label& label, double observed, double bound);
void expect_above(const Label& label, double observed, double bound);

/// Compares with a row's answer, at the file's tolerance. Returns the golden value.
double expect_golden(const Label& column, const GoldenRow& row, double observed);

/// The curve spans three decades or more, every local slope is within 0.01 of `slope`, and the
/// same data refuse a slope that is off by 0.05. Returns the observed slope. Throws as `judge_rate`
/// does.
double expect_slope(const Label& label, const Curve& curve, double slope,
                    std::optional<Limit> towards = std::nullopt);

/// The same for errors that are random, with several replicates at each x. It passes if
/// `judge_rate` does, and returns the observed slope. That rule has no exact level, so this throws
/// unless the claim declares Evidence::experiment.
double expect_rate(const Label& label, const Curve& replicates, double slope,
                   const RateOptions& options = {});

/// The level for each of `tests` equal parts of this claim's share of the false-alarm budget. It
/// and `expect_passes` throw unless the claim declares Evidence::statistical.
double level_for(int tests);

/// Charges each test's level to the claim, which fails if it overspends.
void expect_passes(const Label& label, const TestResult& test);
void expect_passes(const Label& label, const std::vector<TestResult>& tests);

/// Runs a judge strictly, with a seed from the claim's stream. A statistical claim gives it one of
/// `tests` equal parts of its budget; any other claim must use a judge that draws nothing.
void expect_judged_right(const Label& label,
                         const std::function<Judgement(const JudgeOptions&)>& judge, int tests = 1);

}  // namespace bayescheck

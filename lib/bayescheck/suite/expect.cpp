#include <bayescheck/core/detail/require.hpp>
#include <bayescheck/core/text.hpp>
#include <bayescheck/suite/claim.hpp>
#include <bayescheck/suite/detail/context.hpp>
#include <bayescheck/suite/expect.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace bayescheck {
namespace {

constexpr double slope_tolerance = 0.01;
constexpr double refused_slope_error = 0.05;

// It is 0 for 0/0, as an exact match takes none of a zero tolerance.
double share(double part, double whole) {
  return part == 0 ? 0 : part / whole;
}

void submit(const Label& label, Assertion assertion) {
  Context& context = running();
  assertion.label = label.text + assertion.label;
  assertion.failed_cases = assertion.passed ? 0 : 1;
  assertion.location = fmt::format("{}:{}", label.location.file_name(), label.location.line());
  if (assertion.where.empty()) assertion.where = context.describe_case();
  if (context.loop && assertion.closeness) context.loop->last_inequality = assertion.label;
  context.ledger.add(assertion);
}

// It is 0 between equal infinities.
double gap_between(double a, double b) {
  return a == b ? 0 : std::abs(a - b);
}

Assertion compare(double observed, double predicted, double tolerance) {
  const double gap = gap_between(observed, predicted);
  return {{.label = "",
           .predicted = predicted,
           .observed = observed,
           .tolerance = tolerance,
           .load = share(gap, tolerance),
           .passed = gap <= tolerance && std::isfinite(tolerance)}};
}

Assertion order(Relation relation, double observed, double bound, double slack) {
  const bool upper = relation == Relation::at_most || relation == Relation::below;
  const bool strict = relation == Relation::below || relation == Relation::above;
  const double small = upper ? observed : bound;
  const double large = (upper ? bound : observed) + slack;
  Assertion assertion{
      {.label = "",
       .relation = relation,
       .predicted = bound,
       .observed = observed,
       .tolerance = slack,
       .passed = std::isfinite(slack) && (strict ? small < large : small <= large)}};
  assertion.has_finite_bound = std::isfinite(bound);
  // A ratio means something only between finite numbers of one sign. Elsewhere there is the gap.
  if (small * std::copysign(1.0, large) > 0 && large != 0 && std::isfinite(small - large)) {
    assertion.closeness = assertion.load = small > 0 ? small / large : large / small;
  } else if (assertion.passed) {
    assertion.closeness = std::isfinite(small - large) ? small - large : -infinity;
  } else {
    assertion.load = infinity;
    assertion.closeness = std::isnan(small - large) ? infinity : 1 + (small - large);
  }
  return assertion;
}

// The same inequality, with the rest of the bound moved to the left. The whole one decides.
Assertion share_of(const Term& term, const Assertion& whole) {
  const double rest = whole.predicted + whole.tolerance - term.value;
  const double used = whole.observed - rest;
  Assertion assertion{{.label = ": share used of " + term.name,
                       .relation = Relation::at_most,
                       .predicted = term.value,
                       .observed = used,
                       .passed = true}};
  assertion.is_share = true;
  assertion.closeness = -infinity;
  if (!(term.value > 0 && std::isfinite(used))) return assertion;
  assertion.load = std::max(0.0, used / term.value);
  // A negative share rises towards 0 if the term merely grows, and a negative used/rest if the term
  // merely vanishes. Their sum does neither.
  assertion.closeness = used / term.value + (used < 0 ? used / std::abs(rest) : 0);
  return assertion;
}

}  // namespace

void expect_equal(const Label& label, double observed, double predicted) {
  submit(label, compare(observed, predicted, 0));
}

void expect_close(const Label& label, double observed, double predicted,
                  const Tolerance& tolerance) {
  Assertion assertion = compare(observed, predicted, tolerance.around(predicted));
  assertion.has_finite_bound = std::isfinite(predicted);
  submit(label, assertion);
}

void expect_close(const Label& label, const Matrix& observed, const Matrix& predicted,
                  const Tolerance& tolerance) {
  if (observed.rows() != predicted.rows() || observed.cols() != predicted.cols() ||
      predicted.size() == 0) {
    throw std::logic_error(fmt::format("{}: cannot compare a {}×{} matrix with a {}×{} one",
                                       label.text, observed.rows(), observed.cols(),
                                       predicted.rows(), predicted.cols()));
  }
  const auto nan_first = [](double a, double b) {
    return std::isnan(gap_between(a, b)) ? infinity : gap_between(a, b);
  };
  Index i = 0;
  Index j = 0;
  observed.binaryExpr(predicted, nan_first).maxCoeff(&i, &j);
  const auto is_finite = predicted.array().isFinite();
  const double largest = is_finite.select(predicted.array().abs(), 0).maxCoeff();
  Assertion check = compare(observed(i, j), predicted(i, j), tolerance.around(largest));
  check.has_finite_bound = is_finite.any();
  if (predicted.size() > 1) check.note = fmt::format("entry [{}, {}]", i, j);
  submit(label, check);
}

void expect_at_most(const Label& label, double observed, double bound, const Tolerance& slack,
                    const std::vector<Term>& terms) {
  Assertion whole = order(Relation::at_most, observed, bound, slack.around(bound));
  if (!terms.empty()) whole.closeness.reset();
  submit(label, whole);
  for (const Term& term : terms) submit(label, share_of(term, whole));
}

void expect_at_least(const Label& label, double observed, double bound, const Tolerance& slack) {
  submit(label, order(Relation::at_least, observed, bound, slack.around(bound)));
}

void expect_below(const Label& label, double observed, double bound) {
  submit(label, order(Relation::below, observed, bound, 0));
}

void expect_above(const Label& label, double observed, double bound) {
  submit(label, order(Relation::above, observed, bound, 0));
}

double expect_golden(const Label& column, const GoldenRow& row, double observed) {
  const GoldenCell& cell = row.answer(column.text);
  Assertion check =
      compare(observed, cell.value, cell.tolerance.value_or(Tolerance{}).around(cell.value));
  check.label = " (golden)";
  check.where = row.describe();
  submit(column, check);
  return cell.value;
}

double expect_slope(const Label& label, const Curve& curve, double slope,
                    std::optional<Limit> towards) {
  Require("expect_slope").some("the number of points", std::ssize(curve));
  const auto [first, last] = std::ranges::minmax(curve, {}, &Point::x);
  const RateOptions options{.tolerance = slope_tolerance,
                            .decades = std::max(3.0, std::log10(last.x / first.x)),
                            .allow_floor = false,
                            .towards = towards.value_or(slope > 0 ? Limit::zero : Limit::infinity),
                            .allow_noise = false};
  const RateResult rate = judge_rate(curve, slope, options);
  Assertion check = compare(rate.worst_slope, slope, slope_tolerance);
  check.passed = rate.verdict == Verdict::pass;
  check.note = fmt::format("worst local slope from {} to {}; {}", to_text(rate.from, 3),
                           to_text(rate.to, 3), rate.reason);
  for (const double wrong : {slope - refused_slope_error, slope + refused_slope_error}) {
    if (!check.passed || judge_rate(curve, wrong, options).verdict == Verdict::fail) continue;
    check.passed = false;
    check.note += ", but the data cannot refuse the slope " + to_text(wrong, 4);
  }
  submit(label, check);
  return rate.slope;
}

double expect_rate(const Label& label, const Curve& replicates, double slope,
                   const RateOptions& options) {
  running().forbid_in_property("expect_rate");
  if (running().result.info.evidence != Evidence::experiment) {
    throw std::logic_error("expect_rate needs a claim that declares Evidence::experiment");
  }
  const RateResult rate = judge_rate(replicates, slope, options);
  Assertion check = compare(rate.slope, slope, options.tolerance);
  check.passed = rate.verdict == Verdict::pass;
  check.note = fmt::format("{}: {}", name_of(rate.verdict), rate.reason);
  submit(label, check);
  return rate.slope;
}

double level_for(int tests) {
  return running().statistical_budget().share(tests);
}

void expect_passes(const Label& label, const TestResult& test) {
  running().statistical_budget().spend(test.level);
  const double limit = test.observed < test.expected ? test.lowest : test.highest;
  Assertion check = compare(test.observed, test.expected, std::abs(limit - test.expected));
  check.label = ": " + test.statistic;
  check.passed = test.passed();
  check.note = "level " + to_text(test.level, 3);
  if (check.passed && !test.excludes.empty()) check.note += "; excludes " + test.excludes;
  submit(label, check);
}

void expect_passes(const Label& label, const std::vector<TestResult>& tests) {
  for (const TestResult& test : tests) expect_passes(label, test);
}

void expect_judged_right(const Label& label,
                         const std::function<Judgement(const JudgeOptions&)>& judge, int tests) {
  JudgeOptions options{.seed = random_stream().bits(),
                       .draws = scaled_by_effort(JudgeOptions().draws / 2),
                       .strict = true};
  if (running().budget) running().statistical_budget().spend(options.alpha = level_for(tests));
  const Judgement judgement = judge(options);
  if (judgement.draws > 0) running().statistical_budget();
  const auto passed = std::ranges::count_if(judgement.cases, [](const CaseResult& result) {
    using enum CaseResult::Status;
    return result.status == pass || (result.status == skip && result.is_answered);
  });
  Assertion check =
      compare(static_cast<double>(passed), static_cast<double>(judgement.cases.size()), 0);
  check.label = ": problems without a fault";
  check.passed = check.passed && judgement.verdict == Verdict::pass;
  check.note = judgement.findings.empty() ? judgement.summary : to_text(judgement.findings.front());
  submit(label, check);
}

}  // namespace bayescheck

#include <bayescheck/suite/detail/loop.hpp>

#include <fmt/format.h>
#include <gtest/gtest-spi.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace bayescheck {
namespace {

using Result = Trial::Result;

// A hypothesis that one case in ten meets is then all but sure to leave enough.
Index most_attempts(Index cases) {
  return 20 * cases + 1000;
}

// Of a shrink, beyond those that the search may take.
constexpr Index cases_to_shrink = 2000;

// For each coordinate, after a climb has broken its bound. A clear break shrinks to rounder
// numbers.
constexpr Index cases_to_widen_a_break = 20;

Result result_of(const Assertion& assertion) {
  if (assertion.passed) return Result::holds;
  if (std::isnan(assertion.observed) || std::isnan(assertion.predicted)) return Result::error;
  if (!std::isfinite(assertion.tolerance)) return Result::error;  // it fails whatever its sides are
  return misses_by_rounding(assertion) ? Result::rounding : Result::broken;
}

}  // namespace

Loop::Loop(Context& context, const std::function<void()>& body, bool (*sought)(Result))
    : context_(context), body_(body), sought_(sought) {
  context.forbid_in_property("a loop over generated cases");
  context.loop.emplace();
}

Loop::~Loop() {
  context_.loop.reset();
}

// Apart from the claim's own ledger, and from GoogleTest's results.
Trial Loop::try_body() {
  const std::size_t outer_givens = context_.givens.size();
  Ledger outer_ledger = std::exchange(context_.ledger, {});
  context_.loop->is_discarded = false;
  context_.loop->last_inequality.clear();
  Trial trial;
  testing::TestPartResultArray parts;
  try {
    const testing::ScopedFakeTestPartResultReporter reporter(&parts);
    body_();
  } catch (const std::exception& error) {
    trial.errors.push_back(std::string("exception: ") + error.what());
  } catch (...) {
    trial.errors.emplace_back("an exception that is no std::exception; use expect_… and not RC_…");
  }
  for (int i = 0; i < parts.size(); ++i) {
    const testing::TestPartResult& part = parts.GetTestPartResult(i);
    if (!part.failed()) continue;
    trial.errors.push_back(
        fmt::format("{}:{}: {}", part.file_name(), part.line_number(), part.message()));
  }
  for (std::string& error : trial.errors) {
    error += "\n  smallest failing case: " + context_.describe_case();
  }
  trial.ledger = std::exchange(context_.ledger, std::move(outer_ledger));
  context_.givens.resize(outer_givens);
  if (context_.loop->is_discarded) return {.ledger = {}, .errors = {}, .result = Result::discarded};
  for (const Assertion& assertion : trial.ledger.assertions()) {
    trial.result = std::max(trial.result, result_of(assertion));
  }
  if (!trial.errors.empty()) trial.result = Result::error;
  return trial;
}

// Each call of its `value` runs the body.
rc::Shrinkable<Trial> Loop::shrinkable(const Choices& choices) {
  return rc::gen::exec([this] { return try_body(); })(choices.random, choices.size);
}

Trial Loop::try_case(Choices& choices) {
  const AtCubePoint at(choices.point);
  Trial trial = shrinkable(choices).value();
  if (sought_(trial.result) && !found_) found_ = choices;
  if (trial.result == Result::error) ++errors_;
  if (trial.result != Result::holds) return trial;
  for (const Assertion& assertion : trial.ledger.assertions()) {
    held_.add(assertion);
    if (!assertion.closeness) continue;
    const auto known = inequalities_.find(assertion.label);
    if (known == inequalities_.end() || *assertion.closeness > known->second.worst.closeness) {
      inequalities_[assertion.label].worst = {*assertion.closeness, choices};
    }
  }
  return trial;
}

void Loop::try_random_cases(std::uint64_t seed, Index cases) {
  rc::Random random(seed);
  for (Index attempt = 0; attempt < most_attempts(cases); ++attempt) {
    // Sizes grow to RapidCheck's usual one, and stay there for the cases that replace others.
    const Index size = rc::kNominalSize * std::min(attempt + 1, cases) / cases;
    Choices choices{random.split(), static_cast<int>(size)};
    const Trial trial = try_case(choices);
    counts_.discarded += trial.result == Result::discarded ? 1 : 0;
    counts_.counted += trial.result > Result::silent ? 1 : 0;
    for (const Assertion& assertion : trial.ledger.assertions()) {
      if (!assertion.closeness || trial.result != Result::holds || choices.point.empty()) continue;
      inequalities_[assertion.label].starts.push_back(
          {*assertion.closeness, {choices.random, choices.size}});
    }
    if (found_ || std::cmp_equal(counts_.counted, cases)) return;
  }
}

void Loop::climb(const std::string& label, Choices choices, Method method, Index cases) {
  std::uint64_t last = counts_.searched + cases;
  double widest_break = -infinity;
  const auto closeness_at = [&](const CubePoint& point) -> std::optional<double> {
    if (counts_.searched >= last) return std::nullopt;
    ++counts_.searched;
    choices.point = point;
    const Trial trial = try_case(choices);
    const Assertion* assertion = trial.ledger.find(label);
    const double closeness = assertion != nullptr && trial.result != Result::error
                                 ? assertion->closeness.value_or(-infinity)
                                 : -infinity;
    if (found_) last = std::min(last, counts_.searched + cases_to_widen_a_break * point.size());
    if (sought_(trial.result) && closeness > widest_break) {
      widest_break = closeness;
      found_ = choices;
    }
    return closeness;
  };
  closeness_at({});  // which fills in the point
  maximise_on_cube(closeness_at, CubePoint(choices.point), method);
}

// The best cases may all lie in one trivial corner, where the bound is attained and never broken.
// So the starts are the best, the second, the fourth, the eighth, and so on; then those between.
// The two methods take turns.
void Loop::search_against(const std::string& label, Index cases) {
  std::vector<Ranked> starts = std::move(inequalities_.at(label).starts);
  std::ranges::stable_sort(starts, std::greater(), &Ranked::closeness);
  const std::uint64_t last = counts_.searched + cases;
  Method method = Method::models;
  for (std::size_t first = 1; first <= starts.size(); first += 2) {
    for (std::size_t rank = first; rank <= starts.size(); rank *= 2) {
      if (found_ || counts_.searched >= last) return;
      climb(label, starts[rank - 1].choices, method, static_cast<Index>(last - counts_.searched));
      method = method == Method::models ? Method::simplex : Method::models;
    }
  }
}

// A failure keeps its kind, so that a broken bound cannot turn into a rounding error on the way.
Trial Loop::shrink(Choices choices, Index cases) {
  const AtCubePoint at(choices.point);
  rc::Shrinkable<Trial> simplest = shrinkable(choices);
  Trial trial = simplest.value();
  for (auto simpler = simplest.shrinks(); cases > 0; --cases) {
    const auto candidate = simpler.next();
    if (!candidate) break;
    Trial tried = candidate->value();
    if (tried.result != trial.result) continue;
    trial = std::move(tried);
    simplest = *candidate;
    simpler = simplest.shrinks();
  }
  context_.loop->plots_wanted = [](const std::string& /*label*/) { return true; };
  return context_.loop->plotted.empty() ? trial : simplest.value();
}

std::optional<Trial> Loop::run(std::uint64_t seed, Index cases, Index search) {
  try_random_cases(seed, cases);
  std::vector<std::string> labels;
  for (const auto& [label, inequality] : inequalities_) {
    if (!inequality.starts.empty()) labels.push_back(label);
  }
  for (Index left = std::ssize(labels); const std::string& label : labels) {
    search_against(label, (search - static_cast<Index>(counts_.searched)) / left--);
  }
  if (found_) return shrink(*found_, cases_to_shrink + search);

  for (const std::string& label : std::set(context_.loop->plotted)) {
    if (!inequalities_.contains(label)) continue;
    Choices& worst = inequalities_.at(label).worst.choices;
    const AtCubePoint at(worst.point);
    context_.loop->plots_wanted = [&](const std::string& other) { return other == label; };
    if (Trial trial = shrinkable(worst).value(); trial.result == Result::error) return trial;
  }
  return std::nullopt;
}

}  // namespace bayescheck

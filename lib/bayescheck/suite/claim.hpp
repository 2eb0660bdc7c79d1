#pragma once

// All that a claim needs. docs/suite.md is the guide. Each function throws std::logic_error outside
// a claim, or on another thread than the claim's.
//
//     PROPERTY(Topic, Name, .statement = "One sentence.", .source = "Where it is from") {
//       for_all(100, [] {
//         const double x = draw("x", gen::real(0, 1));
//         expect_close("(√x)²", square(std::sqrt(x)), x, relative(2 * epsilon));
//       });
//     }

#include <bayescheck/core/random.hpp>
#include <bayescheck/report/plot.hpp>
#include <bayescheck/suite/cases.hpp>
#include <bayescheck/suite/declaration.hpp>
#include <bayescheck/suite/expect.hpp>

#define BAYESCHECK_CLAIM(kind, Topic, Name, ...)                         \
  static void Topic##_##Name();                                          \
  static const ::bayescheck::Registration Topic##_##Name##_registration( \
      #Topic "." #Name, kind, {__VA_ARGS__}, Topic##_##Name);            \
  static void Topic##_##Name()

/// The GoogleTest test Topic.Name. The other arguments are the fields of a Declaration.
#define PROPERTY(...) BAYESCHECK_CLAIM(::bayescheck::Kind::property, __VA_ARGS__)
#define COUNTEREXAMPLE(...) BAYESCHECK_CLAIM(::bayescheck::Kind::counterexample, __VA_ARGS__)

/// The suite's one Outline, from its fields. A run is refused if it names an unknown claim or
/// topic.
#define OUTLINE(...) \
  static const ::bayescheck::Registration bayescheck_outline(::bayescheck::Outline{__VA_ARGS__})

namespace bayescheck {

/// The claim's own stream, which depends only on the run's seed and the claim's name. It throws
/// inside `for_all`, as `record` does.
Random& random_stream();

/// That of this run.
Effort effort();

/// A tenth of `standard` at quick effort, but at least 1, and ten times it at thorough effort.
Index scaled_by_effort(Index standard);

/// A figure for the terminal, the report and the JSON key "values", or a plot for the report. A key
/// that is recorded twice throws.
void record(std::string key, std::string label, double value, int digits = 6);
void record(Plot plot);

/// Makes a figure of the largest observed/bound ratio of the checks with this label. Its key is
/// "largest_ratio" for a claim's first, and "largest_ratio: LABEL" for any other.
void record_largest_ratio(const std::string& label);

}  // namespace bayescheck

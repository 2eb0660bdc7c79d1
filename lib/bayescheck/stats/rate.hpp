#pragma once

#include <bayescheck/core/curve.hpp>
#include <bayescheck/stats/verdict.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace bayescheck {

enum class Limit : std::uint8_t { zero, infinity };

struct RateOptions {
  bool at_least = false;    ///< a steeper slope passes too
  double tolerance = 0.05;  ///< on each local slope
  double decades = 0.75;    ///< the least range of x over which the slope must hold
  bool allow_floor = true;  ///< leave out the end at which y stalls on round-off or noise
  /// By default, the end at which the expected slope sends y to 0.
  std::optional<Limit> towards = std::nullopt;
};

struct RateResult {
  Verdict verdict;
  std::string reason;
  double slope;        ///< of the chord across the judged range
  double worst_slope;  ///< the local slope in that range that is furthest from the expected one
  double from, to;     ///< the judged range of x, towards the limit
  std::vector<double> local_slopes;  ///< between all neighbouring points, towards the limit
};

/// Does y behave like x^expected in the limit? A least-squares fit would blend the early range and
/// any floor into its answer, so this judges the local slopes of log y against log x, in the range
/// nearest the limit where they have settled.
RateResult judge_rate(Curve curve, double expected, const RateOptions& options = {});

}  // namespace bayescheck

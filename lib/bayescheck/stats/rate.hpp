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
  double decades = 0.6;     ///< the least range of x over which the slope must hold
  bool allow_floor = true;  ///< leave out the end at which y stalls on round-off
  /// By default, the end at which the expected slope sends y to 0.
  std::optional<Limit> towards = std::nullopt;
  double floor = 0;         ///< how uncertain each y is, as from an inexact reference solution
  bool allow_noise = true;  ///< if not, y is exact, and only the local slopes themselves decide
};

struct RateResult {
  Verdict verdict;
  std::string reason;
  double slope;        ///< across the judged range; the last, if they are still closing in
  double worst_slope;  ///< the local slope in that range that is furthest from the expected one
  double from, to;     ///< the judged range of x, towards the limit
  Curve points{};      ///< towards the limit, with the replicates of each x joined
  std::vector<double> local_slopes{};  ///< between those
};

/// Does y behave like x^expected in the limit? A least-squares fit would blend the early range and
/// any floor into its answer, so this judges the local slopes of log y against log x, in the range
/// nearest the limit where they have settled. Noisy errors are judged by an interval instead.
/// docs/commands.md has the rules. Throws unless x > 0 and y ≥ 0, or if a slope of 0 lacks its
/// limit.
RateResult judge_rate(Curve curve, double expected, const RateOptions& options = {});

}  // namespace bayescheck

// What the replicates so far exclude, and whether that is enough for a pass.

#include "detail.hpp"
#include <bayescheck/check/engine/movement.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace bayescheck::judging {
namespace {

constexpr Index usual_replicates = 100'000;
constexpr Index sure_to_be_stuck = 20'000;

// In this file an sd is that of a posterior whose independent draws would jump as far as the kernel
// does. A shift of s sd gives the score of the location the mean 0.66·s times the jump in rank.
constexpr double location_per_sd = 0.66;

// The growth v of that variance which gives the score of the spread this mean. The variance over
// all replicates grows to r² = 1 + v·mobility, and the spread to (2/π)·arcsin(r²/(1 + r²)).
double variance_error(double mean, double mobility) {
  const double share = std::sin(std::numbers::pi / 2 * std::min(1.0, 1.0 / 3 + mean));
  return (share / (1 - share) - 1) / mobility;
}

}  // namespace

Names ModelTally::rows_that(const std::function<bool(Index)>& holds) const {
  Names names;
  for (Index i = 0; i < layout.rows(); ++i) {
    if (moves.varies(i) && holds(i)) names.push_back(layout.names[i]);
  }
  return names;
}

bool ModelTally::never_moves() const {
  return rows_that([&](Index i) { return moves.ever_moves(i); }).empty();
}

double ModelTally::own_error(Index row, double replicates) const {
  return wager.detectable(2 * row, replicates) / location_per_sd / moves.jump(row);
}

// The ranks cannot see into a posterior that is far narrower than the prior. But the data then
// hold the parameter, and a shift of s sd lowers the mean log-likelihood by s²/2.
double ModelTally::error(Index row, double replicates) const {
  const Index loglik = *layout.row_of("loglik");
  if (row == loglik || !moves.varies(loglik) || moves.mobility(row) >= least_mobility) {
    return own_error(row, replicates);
  }
  return std::min(own_error(row, replicates),
                  std::sqrt(2 * own_error(loglik, replicates) * moves.sd(loglik)));
}

std::pair<std::string, double> ModelTally::worst_error(double replicates) const {
  std::pair<std::string, double> worst{"", 0};
  for (Index i = 0; i < layout.rows(); ++i) {
    const double own = moves.varies(i) ? error(i, replicates) : 0;
    if (!(own <= worst.second)) worst = {layout.names[i], own};
  }
  return worst;
}

bool ModelTally::is_settled(Index draws) const {
  if (wager.is_won()) return true;
  const Index count = wager.test().count();
  if (count >= sure_to_be_stuck && never_moves()) return true;
  if (count < std::max(usual_replicates, draws / 15)) return false;
  if (wager.test().log_wealth() > std::log(10)) return false;
  return worst_error(static_cast<double>(count)).second <= half_an_sd ||
         worst_error(static_cast<double>(draws)).second > half_an_sd;
}

std::optional<std::string> ModelTally::doubt(const std::string& stopped) const {
  const Index count = wager.test().count();
  if (const Names still = rows_that([&](Index i) { return !moves.ever_moves(i); });
      !still.empty()) {
    return fmt::format("the kernel never moves {} in {} replicates. If that is meant, as for "
                       "data or a fixed parameter, leave it out of the reply",
                       in_short(still), taken);
  }
  const auto shortfall =
      wager.shortfall(std::bind_front(&ModelTally::worst_error, this), half_an_sd, "replicates");
  const Names slow = rows_that([&](Index i) { return moves.is_slow(i); });
  if (!slow.empty() && (count >= sure_to_be_stuck || !shortfall)) {
    return fmt::format("the kernel barely moves {} in {} steps, so a fault would not show. More "
                       "--steps would settle it",
                       in_short(slow), steps);
  }
  if (!shortfall) return std::nullopt;
  return *shortfall + (stopped.empty() ? ". Moves that are tiny beside the prior say little, so "
                                         "try a narrower prior or fewer data"
                                       : ", but " + stopped);
}

Outcome ModelTally::passed() const {
  const auto count = static_cast<double>(wager.test().count());
  Outcome outcome{.note = fmt::format("{} replicates of {} steps", taken, steps),
                  .excludes = Excluded{.mean = worst_error(count).second}};
  double& variance = outcome.excludes->variance;
  for (Index i = 0; i < layout.parameters; ++i) {
    if (!moves.varies(i)) continue;
    if (moves.is_discrete(i)) variance = infinity;  // its ranks say little of that
    // The error itself widens the scores, by √(1 + v/2).
    const double mean = wager.detectable(2 * i + 1, count);
    const double rough = variance_error(mean, moves.mobility(i));
    variance =
        std::max(variance, variance_error(mean * std::sqrt(1 + rough / 2), moves.mobility(i)));
  }
  if (variance > 1) variance = infinity;
  const Names narrow = rows_that([&](Index i) { return error(i, count) < own_error(i, count); });
  if (!narrow.empty()) {
    outcome.caveat = fmt::format("For {} that rests on loglik, since the posterior is far "
                                 "narrower than the prior",
                                 in_short(narrow));
  }
  if (!moves.varies(*layout.row_of("loglik"))) outcome.caveat = constant_loglik;
  return outcome;
}

}  // namespace bayescheck::judging

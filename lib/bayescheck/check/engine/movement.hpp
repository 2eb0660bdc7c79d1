#pragma once

// A kernel that stays put keeps every law, so keeping the law is not enough. One that moves seldom
// or little is only inconclusive. It fails if it stays put for so many steps that one which moves
// once in 10,000 steps would have been seen to.

#include <bayescheck/check/engine/layout.hpp>
#include <bayescheck/check/transitions.hpp>

namespace bayescheck::judging {

inline constexpr double least_move_rate = 1e-4;

/// A kernel of less mobility than this counts as slow, unless there are many replicates.
inline constexpr double least_mobility = 0.03;

/// How far each row has moved.
class Movement {
 public:
  /// Jumps are measured in `ranks`. A change by the share `rounding` of a value is none.
  void add(const Transitions& moved, const Transitions& ranks, double rounding);

  [[nodiscard]] double count() const { return count_; }
  [[nodiscard]] bool varies(Index row) const { return varies_[row]; }

  /// Half the mean square jump, as a share of the variance. Independent draws give 1.
  [[nodiscard]] double mobility(Index row) const;
  [[nodiscard]] double least_mobility_of_rows() const;  ///< of those that vary, and at most 1

  /// The replicates at which a target that is half an sd off would show, at this mobility.
  [[nodiscard]] static double replicates_needed(double mobility);
  [[nodiscard]] bool is_slow(Index row) const;

  /// Whether `longer`, with 8 times the steps, has clearly less than 8 times the square jumps. Then
  /// they are small only since the posterior is far narrower than the prior.
  [[nodiscard]] bool levels_off(Index row, const Movement& longer) const;

  /// A failure if no row moved in `steps` steps in all, or a doubt if some row did not.
  [[nodiscard]] std::optional<Outcome> standstill(const Names& names, double steps,
                                                  double level) const;

 private:
  double count_ = 0;
  Eigen::ArrayXd first_, squares_, fourths_, sums_, sums_of_squares_;
  Eigen::Array<bool, Eigen::Dynamic, 1> varies_, moves_;
};

/// For a kernel on a known target: what speaks against it, if it stays put in some row or direction
/// or barely moves. `kept` are the first of the transitions, each of `steps` steps on average.
std::optional<Outcome> judge_movement(const Movement& movement, const Transitions& kept,
                                      double steps, double level);

/// The outcome of such a fault, seen in so many replicates with so many steps in all.
Outcome stuck(const std::string& fault, double replicates, double steps, double level);

/// A doubt, unless so many replicates make up for this mobility.
std::optional<Outcome> judge_mobility(double mobility, double replicates);

}  // namespace bayescheck::judging

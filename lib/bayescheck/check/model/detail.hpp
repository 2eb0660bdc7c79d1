#pragma once

#include <bayescheck/check/engine/pipeline.hpp>
#include <bayescheck/check/engine/wager.hpp>
#include <bayescheck/check/model/judge.hpp>
#include <bayescheck/check/transitions.hpp>

#include <unordered_set>

namespace bayescheck::judging {

using ModelSource = Source<ModelRequest, Replicate>;

/// Takes in the replies, and refuses those whose replicates are not independent.
class Intake {
 public:
  Transitions read(const Replicate& reply, Index count);

  std::optional<Layout> layout;  ///< from the first reply on

 private:
  std::unordered_set<std::size_t> seen_;
};

/// For each row, a rising and continuous map to [0, 1]. It goes through the midranks of a pilot
/// sample, so that neither a tiny move nor a rounded atom is lost or magnified.
class RankMap {
 public:
  /// Between atoms, it has a knot at every `stride` values.
  explicit RankMap(const Matrix& pilot, Index stride = 1);
  [[nodiscard]] Transitions operator()(const Transitions& moved) const;

 private:
  struct Knots {
    std::vector<double> values, ranks;
    [[nodiscard]] double operator()(double x) const;
  };
  std::vector<Knots> rows_;
};

/// How far the kernel moves each row. Moves that are small beside the prior come from a narrow
/// posterior, or from a slow kernel that would hide a fault. Only the second grow with more steps.
class Moves {
 public:
  static constexpr Index longer = 8;  ///< the factor of those further steps

  explicit Moves(const Matrix& pilot);
  void add(const Transitions& moved, bool is_long);

  [[nodiscard]] bool varies(Index row) const { return varies_[row]; }
  [[nodiscard]] bool ever_moves(Index row) const { return moves_[row]; }
  [[nodiscard]] bool is_discrete(Index row) const { return has_ties_[row]; }
  [[nodiscard]] bool is_slow(Index row) const;

  /// Half the mean square jump in rank, as a share of the variance. Independent draws give 1.
  [[nodiscard]] double mobility(Index row) const;

  /// The root mean square jump in rank.
  [[nodiscard]] double jump(Index row) const;

  /// The sd of a posterior whose independent draws would jump as far, in the row's own units.
  [[nodiscard]] double sd(Index row) const;

 private:
  struct Jumps {
    double count = 0;
    Eigen::ArrayXd squares, fourths;
  };
  RankMap rank_;
  Jumps usual_, long_;
  Eigen::ArrayXd own_squares_, ranks_, rank_squares_;
  Eigen::Array<bool, Eigen::Dynamic, 1> varies_, moves_, has_ties_;
};

/// The evidence of all replicates so far, from the end of the pilot on.
struct ModelTally {
  const Layout& layout;
  const Moves& moves;
  const Wager& wager;
  Index taken;  ///< with the pilot
  Index steps;

  /// Whether to stop, if there may be so many replicates in all.
  [[nodiscard]] bool is_settled(Index draws) const;
  [[nodiscard]] bool never_moves() const;

  /// Why there is no pass; nothing if there is one.
  [[nodiscard]] std::optional<std::string> doubt(const std::string& stopped) const;
  [[nodiscard]] Outcome passed() const;

  /// Of the rows that vary.
  [[nodiscard]] Names rows_that(const std::function<bool(Index)>& holds) const;

  /// The shift in sds that so many replicates would catch: by a row's own ranks, with the help of
  /// loglik, and in the row where that is largest.
  [[nodiscard]] double own_error(Index row, double replicates) const;
  [[nodiscard]] double error(Index row, double replicates) const;
  [[nodiscard]] std::pair<std::string, double> worst_error(double replicates) const;
};

/// The drift that the first of the suspects stands for, in the user's units.
Finding describe_drift(const Transitions& moved, const Transitions& ranks,
                       const std::vector<Bet>& suspects);

/// Adds the tilt, if one term explains the failure. `grow(n)` gives at least n fresh replicates.
void measure_model_tilt(Finding& finding, const Layout& layout, const RankMap& rank, Index most,
                        const std::function<const Transitions&(Index)>& grow);

}  // namespace bayescheck::judging

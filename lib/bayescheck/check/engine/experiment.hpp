#pragma once

// A statistical judge is its scores. The engine decides how much to draw, and what that shows.

#include <bayescheck/check/engine/evidence.hpp>

namespace bayescheck::judging {

inline constexpr double half_an_sd = 0.5;

/// The share of a case's level that its bets get. The rest pays for any failure in `review`.
inline constexpr double share_for_bets = 0.99;

struct SamplingPlan {
  const char* noun = "draws";  ///< for its units
  Index first = 48;            ///< units before any other case gets more
  Index enough = 10'000;       ///< for right code, at the default budget
  Index most = std::numeric_limits<Index>::max();
  Index numbers = 1;             ///< in the answer to one unit
  double demanded = half_an_sd;  ///< the shift that a pass must exclude, if finite
  bool may_share_noise = false;  ///< the subject draws for all units of a request from one seed
};

struct Experiment {
  virtual ~Experiment() = default;

  /// Makes one request. It gives the scores, with a column for each replicate and none during a
  /// pilot; or a fault that is certain.
  virtual std::variant<Matrix, Fail> draw(Index units) = 0;

  /// The failure that the evidence shows, in the user's units.
  virtual Fail describe(const Evidence& evidence) = 0;

  /// After a turn without a failure: whatever else speaks against a pass. It may update the effects
  /// of the scores. Right code may fail here with a probability of `level` at most, in all turns.
  virtual Outcome review(const Evidence& /*evidence*/, double /*level*/) { return Pass{}; }

  /// The size of the requests in a turn of so many units, and the notice that so many come next.
  [[nodiscard]] virtual Index request_size(Index turn) const { return turn; }
  virtual void announce(Index /*units*/, Index /*requests*/) {}

  /// The last request, if a case file should hold it in place of the listed problem.
  [[nodiscard]] virtual std::any last_request() const { return {}; }
  [[nodiscard]] virtual std::vector<RankHistogram> histograms() const { return {}; }

  Scores scores;  ///< fixed by the time that `draw` first gives any
  SamplingPlan plan;
  Cost cost;
};

}  // namespace bayescheck::judging

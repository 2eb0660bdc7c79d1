#pragma once

// The betting test on the ranks of a user's quantities. Each row has its rank u in [0, 1], and
// v = 2u − 1. The features are u for the location, v² for the spread, (1 + vᵢvⱼ)/2 for a pair of
// rows, and the means of the first two over several rows, which show a fault that those share.

#include <bayescheck/check/engine/engine.hpp>
#include <bayescheck/check/engine/layout.hpp>
#include <bayescheck/stats/betting.hpp>

namespace bayescheck::judging {

struct Bet {
  enum class On : std::uint8_t { location, spread, pair };
  On on;
  Part rows;        ///< for a pair, the first of the two
  Index other = 0;  ///< and the second
};

/// The location of row i is bet 2i, and its spread is bet 2i + 1. Any pooled bet on a location is
/// followed by its spread too. Pairs are all of up to 16 rows, and neighbours among more.
std::vector<Bet> bets_on(const Layout& layout, const std::vector<Part>& pools, bool pairs);

/// The quantities that are lists.
std::vector<Part> lists_in(const Layout& layout);

/// A row for each bet, from a row for each rank.
Matrix features_of(const std::vector<Bet>& bets, const Matrix& ranks);

class Wager {
 public:
  Wager(BettingTest test, double level) : test_(std::move(test)), level_(level) {}

  void add(const Matrix& scores);

  [[nodiscard]] const BettingTest& test() const { return test_; }
  [[nodiscard]] const Curve& evidence() const { return evidence_; }
  [[nodiscard]] bool is_won() const { return !test_.result(level_).passed(); }

  /// Right code ends this near to a failure about as seldom as it fails.
  [[nodiscard]] bool is_nearly_won() const;

  /// The bets whose means are clearly off, or else the one that is furthest. Those on parameters
  /// come before those on summaries, and pairs after single rows. Each set of rows comes once.
  [[nodiscard]] std::vector<Index> suspects(const std::vector<Bet>& bets,
                                            const Layout& layout) const;

  /// Why there is no pass yet, and what would settle it; nothing if there is one. `error` gives the
  /// row whose mean so many replicates would know least well, and by how many sds.
  using Error = std::function<std::pair<std::string, double>(double replicates)>;
  [[nodiscard]] std::optional<std::string> shortfall(const Error& error, double demanded,
                                                     const char* units) const;

  [[nodiscard]] double detectable(Index bet, double replicates) const {
    return test_.detectable(bet, level_, replicates);
  }

 private:
  BettingTest test_;
  double level_;
  Curve evidence_{{0, 0}};
};

}  // namespace bayescheck::judging

#pragma once

// The cases of one `for_all` or `expect_counterexample`: random ones, those of the search, and the
// shrinking of one that breaks the statement.

#include <bayescheck/suite/cases.hpp>
#include <bayescheck/suite/detail/climb.hpp>
#include <bayescheck/suite/detail/context.hpp>

namespace bayescheck {

/// All that is needed to run a case again.
struct Choices {
  rc::Random random;
  int size;           ///< RapidCheck's, for users' own generators
  CubePoint point{};  ///< where the search has moved the reals
};

/// What a case showed.
struct Trial {
  enum class Result : std::uint8_t { discarded, silent, holds, rounding, broken, error };

  Ledger ledger;
  std::vector<std::string> errors;  ///< failed EXPECT_… and exceptions
  Result result = Result::silent;   ///< `rounding` is an inequality that it alone may have broken
};

class Loop {
 public:
  /// It looks for a case whose result is `sought`.
  Loop(Context& context, const std::function<void()>& body, bool (*sought)(Trial::Result));
  ~Loop();
  Loop(const Loop&) = delete;
  Loop& operator=(const Loop&) = delete;

  /// The simplest such case, if it finds one. It records the plots of that case, or else those of
  /// the worst cases.
  std::optional<Trial> run(std::uint64_t seed, Index cases, Index search);

  [[nodiscard]] const Ledger& held() const { return held_; }  ///< of the cases that hold
  [[nodiscard]] const CaseCounts& counts() const { return counts_; }
  [[nodiscard]] Index errors() const { return errors_; }  ///< cases with an exception or a NaN

 private:
  struct Ranked {
    double closeness;
    Choices choices;
  };
  struct Inequality {
    std::vector<Ranked> starts;  // the random cases that assert it
    Ranked worst;
  };

  Trial try_body();
  [[nodiscard]] rc::Shrinkable<Trial> shrinkable(const Choices& choices);
  Trial try_case(Choices& choices);
  void try_random_cases(std::uint64_t seed, Index cases);
  void search_against(const std::string& label, Index cases);
  void climb(const std::string& label, Choices choices, Method method, Index cases);
  Trial shrink(Choices choices, Index cases);

  Context& context_;
  const std::function<void()>& body_;
  bool (*sought_)(Trial::Result);
  Ledger held_;
  CaseCounts counts_;
  Index errors_ = 0;
  std::map<std::string, Inequality> inequalities_;
  std::optional<Choices> found_;
};

}  // namespace bayescheck

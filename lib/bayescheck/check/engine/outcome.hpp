#pragma once

// What one case can show, and the boundary at which the code under test is called.

#include <bayescheck/check/engine/budget.hpp>
#include <bayescheck/check/engine/tags.hpp>
#include <bayescheck/core/random.hpp>

#include <variant>

namespace bayescheck::judging {

/// What a judge may use to explain a failure.
struct Inquiry {
  const Case& which;
  std::vector<Case> witnesses;  ///< the other cases that the subject may be asked
  Budget& budget;
  Random random;

  [[nodiscard]] std::vector<Case> ordinary_witnesses() const {
    std::vector<Case> cases = witnesses;
    std::erase_if(cases, [](const Case& witness) { return !is_ordinary(witness.tags); });
    return cases;
  }
};

struct Pass {
  std::string note{};      ///< of an experiment: what follows the count of its units
  std::string caveat{};    ///< what it cannot see, in whole sentences
  double slack = 0;        ///< the shift that was allowed, in sds
  std::string excludes{};  ///< an error of another kind than a shift or a stretch
};

struct Fail {
  Finding finding;  ///< its diagnosis holds only what the judge can add to the case's feature
  /// Adds to the finding, if it is the one to be reported. It may be cut short at any request.
  std::function<void(Finding&, Inquiry&)> explain = nullptr;
};

struct Undecided {
  std::string why;
  double needed = 0;      ///< the units in all that would settle it, if that is known
  bool is_final = false;  ///< more would show nothing
};

using Outcome = std::variant<Pass, Fail, Undecided>;

inline Outcome outcome_of(const std::optional<Finding>& finding) {
  return finding ? Outcome(Fail{*finding}) : Pass{};
}

inline void add_sentence(std::string& text, const std::string& sentence) {
  text += text.empty() || sentence.empty() ? sentence : " " + sentence;
}

inline void add_sentence(Finding& finding, const std::string& sentence) {
  add_sentence(finding.diagnosis, sentence);
}

/// The subject threw, or its answer has the wrong shape. No other exception is ever its fault.
struct WrongAnswer : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The subject, with each of its own exceptions turned into a WrongAnswer.
template <typename Subject>
auto guarded(Subject subject) {
  return [subject = std::move(subject)](auto&&... arguments) {
    try {
      return subject(arguments...);
    } catch (const BrokenSubject&) {
      throw;
    } catch (const Unsupported&) {
      throw;
    } catch (const std::exception& error) {
      throw WrongAnswer(error.what());
    }
  };
}

/// Of the faults that fit the failing case, the name of the only one that fits every witness too.
/// `ask` puts a witness to the subject, and returns the test of a fault against that answer.
template <typename Fault, typename Ask>
std::string confirm(std::vector<Fault> faults, const std::vector<Case>& witnesses,
                    const Budget& budget, const Ask& ask) {
  for (const Case& witness : witnesses) {
    if (faults.empty()) break;
    budget.mind_the_clock();
    try {
      std::vector<Fault> fitting = faults;
      std::erase_if(fitting, std::not_fn(ask(witness)));
      faults = std::move(fitting);
    } catch (const WrongAnswer&) {  // NOLINT(bugprone-empty-catch): no answer, no evidence
    } catch (const Unsupported&) {  // NOLINT(bugprone-empty-catch)
    }
  }
  return faults.size() == 1 ? faults[0].name : "";
}

}  // namespace bayescheck::judging

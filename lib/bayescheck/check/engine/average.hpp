#pragma once

// A Monte Carlo method is asked one problem many times. Its bias is of the order 1/N and not 0, so
// the betting test is on its errors in sds, clipped, with a slack.

#include <bayescheck/check/engine/engine.hpp>
#include <bayescheck/check/oracles/joint_gaussian.hpp>
#include <bayescheck/stats/betting.hpp>

namespace bayescheck::judging {

/// One number of an answer.
struct Output {
  std::string name;
  double observed, exact;
  double unit;   ///< of its error, such as an sd
  double slack;  ///< in that unit
  Moment moment = Moment::other;
};
using Outputs = std::vector<Output>;

/// A mean may be off by `slack` sds, and an sd by that share. Names end in `suffix`.
void add_outputs(Outputs& outputs, const MeanAndCovariance& observed,
                 const MeanAndCovariance& exact, double slack, const std::string& suffix);

class AverageExperiment : public Experiment {
 public:
  /// `ask` uses a new seed each time. It gives the outputs in the order in which they are made.
  explicit AverageExperiment(std::function<Outputs()> ask);

  void draw(Index units) override;
  [[nodiscard]] std::vector<TestResult> tests(double level) const override;
  Outcome assess(const std::vector<TestResult>& tests) override;

 protected:
  [[nodiscard]] bool is_random() const;

 private:
  [[nodiscard]] Finding finding() const;
  [[nodiscard]] double detectable(Index output, double level) const;

  std::function<Outputs()> ask_;
  Outputs outputs_;  // of the first answer
  Matrix errors_;    // of each answer, in slacks
  std::optional<BettingTest> test_;
};

/// The option for the part of the slack that does not shrink as 1/N.
Field slack_option(double& slack);
inline constexpr double most_slack = 0.2;

}  // namespace bayescheck::judging

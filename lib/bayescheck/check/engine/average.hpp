#pragma once

// A Monte Carlo method is asked one problem many times. Its bias is of the order 1/N and not 0, so
// the scores are its errors in sds, with a slack. They are clipped at c ≥ ¼, which moves their mean
// by at most E e²/4c. So a slack must cover both the bias and the mean square error.

#include <bayescheck/check/engine/engine.hpp>
#include <bayescheck/check/oracles/joint_gaussian.hpp>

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

  std::variant<Matrix, Fail> draw(Index units) override;
  Fail describe(const Evidence& evidence) override;
  Outcome review(const Evidence& evidence, double level) override;

 protected:
  [[nodiscard]] bool is_random() const { return !(errors_.colwise() - errors_.col(0)).isZero(0); }

 private:
  [[nodiscard]] Score score_of(Index output) const;

  std::function<Outputs()> ask_;
  Outputs outputs_;  // of the first answer
  Matrix errors_;    // of each answer, in units
};

/// The option for the part of the slack that does not shrink as 1/N.
Field slack_option(double& slack);
inline constexpr double most_slack = 0.2;

}  // namespace bayescheck::judging

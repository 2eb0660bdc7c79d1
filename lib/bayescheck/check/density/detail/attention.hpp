#pragma once

// Which coordinates a replicate moves. The choice rests on earlier replicates alone, so it cannot
// cause a false alarm.

#include <bayescheck/core/random.hpp>

#include <cmath>

namespace bayescheck::judging::density {

class Attention {
 public:
  Attention(Index coordinates, Index scores_of_each)
      : sums_(Eigen::ArrayXXd::Zero(scores_of_each, coordinates)),
        squares_(sums_ + 1e-300),
        usual_(std::min(1.0, 1.5 / std::sqrt(coordinates))),
        chances_(Eigen::ArrayXd::Constant(coordinates, usual_)) {}

  [[nodiscard]] bool picks(Index coordinate, Random& random) const {
    return random.uniform() < chances_[coordinate];
  }
  [[nodiscard]] double usual_picks() const { return usual_ * static_cast<double>(sums_.cols()); }

  /// A coordinate whose scores drift is always moved. While one drifts clearly, the others rest.
  void learn(const Matrix& scores) {
    const auto own = scores.topRows(sums_.size()).array();
    sums_.reshaped() += own.rowwise().sum();
    squares_.reshaped() += own.square().rowwise().sum();
    const Eigen::ArrayXd drifts = (sums_.abs() / squares_.sqrt()).colwise().maxCoeff();
    const double clear = std::sqrt(2 * std::log(10 * static_cast<double>(sums_.size())));
    chances_.setConstant(drifts.maxCoeff() > clear ? usual_ / 4 : usual_);
    chances_ = (drifts > clear - 1).select(1, chances_);
  }

 private:
  Eigen::ArrayXXd sums_, squares_;
  double usual_;
  Eigen::ArrayXd chances_;
};

}  // namespace bayescheck::judging::density

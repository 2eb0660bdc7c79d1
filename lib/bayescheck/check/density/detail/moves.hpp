#pragma once

// Steps of one coordinate at a time, within the range of the draws. With r the log of the ratio of
// the densities on the scale z, g·σ(r) has the mean 0 for every g that changes sign with the step.

#include "subject.hpp"

#include <array>

namespace bayescheck::judging::density {

/// The kinds of g: the sign of the step, times Legendre's P₀ to P₃ of its place; and
/// tanh(Δ log p/2).
enum Aspect : std::uint8_t { location, spread, skew, peak, sharpness, aspects };
using Aspects = Eigen::Array<double, aspects, 1>;

struct Move {
  Index replicate, coordinate;
  Coordinate::Place from, to;
  double gain = 0;  ///< Δ log p, which is finite

  [[nodiscard]] double log_odds() const { return gain + to.log_slope - from.log_slope; }
  [[nodiscard]] Aspects g() const;
};

/// Its steps adapt, after each request, until r is of order 1.
class Mover {
 public:
  Mover(Subject& subject, Function function)
      : subject(subject),
        function(function),
        steps_(Eigen::ArrayXd::Ones(std::ssize(subject.coordinates))) {}

  /// A step and its opposite, for each coordinate that is picked in each of so many new replicates.
  std::variant<std::vector<Move>, Fail> draw(Index count, Random& random,
                                             const std::function<bool(Index, Index)>& picks);

  Subject& subject;
  Function function;

 private:
  Eigen::ArrayXd steps_;
};

/// Some coordinates, which are scored together.
struct Group {
  std::string name;
  std::vector<Index> members;
};

/// Those of the quantities that are lists.
std::vector<Group> lists_of(const Subject& subject);

/// Adds the factor by which the density is off, if one function of a suspect explains them all.
void measure_factor(Finding& finding, Inquiry& inquiry, Mover& mover,
                    const std::vector<Group>& suspects);

}  // namespace bayescheck::judging::density

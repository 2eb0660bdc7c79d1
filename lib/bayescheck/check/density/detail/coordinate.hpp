#pragma once

// What a pilot of draws shows of the parameters: which are free, and how to move each of them.

#include <bayescheck/check/engine/layout.hpp>
#include <bayescheck/stats/detail/distributions.hpp>

namespace bayescheck::judging::density {

/// A free parameter, with a rising map to a scale z on which its draws are about N(0, 1). A
/// discrete one is first spread evenly over a cell of width 1 around each of its values.
class Coordinate {
 public:
  Coordinate(Index row, Vector draws, bool has_floats, Random& random);

  struct Place {
    double value, z;
    double log_slope;  ///< of the value against z
  };

  /// Both give nothing beyond the pilot's range, on an atom, or where rounding leaves few values.
  [[nodiscard]] std::optional<Place> place_of(double value, Random& random) const;
  [[nodiscard]] std::optional<Place> place_at(double z) const;

  [[nodiscard]] bool is_discrete() const { return is_whole || !labels_.empty(); }
  [[nodiscard]] bool is_atom(double value) const;  ///< of a parameter that is not discrete
  [[nodiscard]] bool has_atoms() const { return !atoms_.empty(); }

  /// Whether so many numbers lie between the two, and so far from 0, that rounding does not matter.
  [[nodiscard]] bool is_resolved(double a, double b) const;

  /// A parameter that changes by `factor` times as much, so as to keep a linear constraint.
  struct Follower {
    Index row;
    double factor;
    Interval range;
  };

  void move(Vector& parameters, double value) const;  ///< with its followers
  [[nodiscard]] bool has_followers_in_range(const Vector& parameters) const;

  Index row;
  Interval range{};
  double centre = 0, width = 0;  ///< a robust mean and sd
  bool is_whole = false;
  bool is_binary = false;
  bool is_indicator = false;  ///< it tells whether another lies on an atom, so it cannot move alone
  std::vector<Follower> followers;

 private:
  [[nodiscard]] std::optional<Place> within(Index segment, double x, double z) const;

  bool has_floats_;
  std::vector<double> labels_;  // of a discrete one that takes few values
  std::vector<double> atoms_;
  std::vector<double> knots_, levels_;  // z at each knot
};

/// From a column for each draw. A row that is a linear function of earlier ones is not free.
std::vector<Coordinate> free_coordinates(const Matrix& pilot, bool has_floats, Random& random);

}  // namespace bayescheck::judging::density

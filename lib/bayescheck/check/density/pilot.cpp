// The first draws, and what they show that cannot be judged.

#include "detail/subject.hpp"
#include <bayescheck/check/engine/rounding.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace bayescheck::judging::density {

Matrix Subject::draw_pilot(Random& random, Budget& budget) {
  Cost cost{.least = 64, .most = 256};
  Matrix pilot;
  std::set<std::size_t> seen;
  while (pilot.cols() < 1000 + pilot.rows()) {
    const Index count = budget.allow(cost.most, cost);
    if (count == 0) throw OutOfBudget(budget.stopped().empty() ? draws_ended : budget.stopped());
    budget.ask(count, cost, true, [&] { simulate(random, count); });
    for (Index i = 0; i < replicates.rows(); ++i) {
      const Vector first = replicates.row(i).head(cost.least);
      if (is_unrepeatable(first) && !seen.insert(fingerprint(first) + i).second) {
        throw Malformed(layout().names[i] + " has the same values as in an earlier reply. Does the "
                                            "simulator use the seed that it is given?");
      }
    }
    pilot.conservativeResize(replicates.rows(), pilot.cols() + count);
    pilot.rightCols(count) = replicates;
  }
  return pilot;
}

void Subject::refuse_idle_parameters(const Vector& base) {
  // So many replicates, each with the coordinate at both ends of its range, or beyond them.
  const auto add_ends = [&](Points& points, const Coordinate& c, Index count, double beyond) {
    const double margin = beyond * (c.range.highest - c.range.lowest);
    for (const double value : {c.range.lowest - margin, c.range.highest + margin}) {
      for (Index j = 0; j < count; ++j) move(points, j, c, value);
    }
  };
  const auto is_idle = [&](const Coordinate& c, Index count, double beyond) {
    Points points;
    add_ends(points, c, count, beyond);
    return evaluate(Function::logp, points) == base.head(count).replicate(2, 1);
  };
  Points points;
  for (const Coordinate& c : coordinates) add_ends(points, c, 1, 0);
  const Eigen::ArrayXd ends = evaluate(Function::logp, points);
  for (Index k = 0; k < std::ssize(coordinates); ++k) {
    const Coordinate& c = coordinates[k];
    if ((ends.segment<2>(2 * k) == base[0]).all() && is_idle(c, 64, 0) && is_idle(c, 2, 1)) {
      throw Malformed(
          name(c) +
          " never changes logp, even outside its range. If it is derived from "
          "other parameters, leave it out of params. If it has a flat prior, give −inf beyond it");
    }
  }
}

// Those, and the rows of a correlation's Cholesky factor, have a linear constraint on their
// squares.
void Subject::refuse_unit_vectors(const Matrix& pilot, Random& random) const {
  std::vector<Index> rows;
  for (const Coordinate& c : coordinates) {
    if (!c.is_discrete()) rows.push_back(c.row);
  }
  const Matrix squares = pilot(rows, Eigen::seq(0, pilot.cols() - 1)).cwiseAbs2().cwiseMin(1e300);
  for (const Coordinate& c : free_coordinates(squares, has_floats, random)) {
    if (c.followers.empty()) continue;
    throw Malformed(layout().names[rows[c.followers[0].row]] +
                    " is a nonlinear function of other parameters, as in a unit vector or the "
                    "Cholesky factor of a correlation. List only the free ones");
  }
}

// At each replicate twice, and then with its last digits changed.
Vector Subject::try_repeats() {
  const Index count = replicates.cols();
  Points points;
  for (Index k = 0; k < 2 * count; ++k) points.add(k % count);
  for (Index j = 0; j < count; ++j) {
    points.add(j, replicates.col(j).unaryExpr([&](double x) {
      return x == std::round(x) ? x : x * (1 + (has_floats ? 1e-6 : 1e-14));
    }));
  }
  const Eigen::ArrayXXd values = evaluate(Function::logp, points).reshaped(count, 3);
  const auto share_off = [&](Index k, double gap) {
    const auto change = (values.col(k) - values.col(0)).abs();
    return (change > gap + 1e-4 * values.col(0).abs() && change < infinity).cast<double>().mean();
  };
  if (share_off(1, 1e-4) > 0) {
    throw Malformed("logp gives two values at one point. It must use no random numbers, and must "
                    "not change the data");
  }
  unstable_share_ = share_off(2, 1);
  return values.col(0);
}

void Subject::excuse_rounding(const Finding& finding) const {
  if (unstable_share_ == 0) return;
  throw Doubt(fmt::format(
      "{} is off. But in {}% of the simulations logp hangs on the last digits of the parameters, "
      "so rounding may be the cause. Narrower priors or a smaller data set would settle it",
      finding.check, to_text(100 * unstable_share_, 2)));
}

void Subject::prepare(Trial& trial) {
  if (!coordinates.empty()) return;
  Random random(seed_, "the pilot");
  Matrix pilot = draw_pilot(random, trial.budget);
  for (const auto& row : pilot.rowwise()) has_floats = has_floats || are_floats(row);
  const Vector values = try_repeats();
  const auto fractional = [](double x) { return x == std::round(x) ? 0 : x; };
  trial.digits.add(values.unaryExpr(fractional));
  for (const auto& row : pilot.rowwise()) trial.digits.add(row.unaryExpr(fractional));
  const double size = pilot.cwiseAbs().maxCoeff();
  trial.digits.excuse(1e-10 * size, size);

  coordinates = free_coordinates(pilot, has_floats, random);
  if (coordinates.empty()) {
    throw Doubt("every replicate has the same parameters. Draw them afresh from the prior");
  }
  if (is_unconstrained_ && !constrained().empty()) {
    throw Malformed("the simulator draws " + in_short(constrained()) +
                    " as constant, or as linear in other parameters, but the model does not");
  }
  refuse_unit_vectors(pilot, random);
  centre_ = (pilot / static_cast<double>(pilot.cols())).rowwise().sum();
  for (const Coordinate& c : coordinates) {
    if (!c.is_discrete()) continue;
    centre_[c.row] = not_a_number;  // it cannot have been rounded
    for (const auto& follower : c.followers) centre_[follower.row] = not_a_number;
  }
  refuse_idle_parameters(values);
}

}  // namespace bayescheck::judging::density

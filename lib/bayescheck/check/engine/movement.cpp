#include <bayescheck/check/engine/movement.hpp>
#include <bayescheck/core/dense.hpp>
#include <bayescheck/core/text.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace bayescheck::judging {
namespace {

constexpr double negligible_variance = 1e-12;  // as a share of the largest

Eigensystem second_moments(const Matrix& points) {
  return symmetric_eigensystem(product(points, Matrix(points.transpose())) / points.cols());
}

// The mobilities along the principal directions, rising. They leave out any direction in which the
// starts themselves hardly vary, as on a simplex.
Vector mobilities(const Transitions& transitions) {
  const auto& [starts, ends] = transitions;
  const Matrix centred = starts.colwise() - starts.rowwise().mean().eval();
  const Eigen::ArrayXd spread = centred.array().square().rowwise().mean();
  const Vector scales = (spread > 0).select(spread.rsqrt(), 0);
  if (!spread.allFinite()) return scalar(1);
  const auto [values, vectors] = second_moments(scales.asDiagonal() * centred);
  const Index rank = (values.array() > 1e-9 * values.maxCoeff()).count();
  if (rank == 0) return scalar(1);
  const Matrix whitener = values.tail(rank).cwiseSqrt().cwiseInverse().asDiagonal() *
                          vectors.rightCols(rank).transpose() * scales.asDiagonal();
  const Matrix jumps = product(whitener, ends - starts);
  return std::isfinite(jumps.squaredNorm()) ? Vector(second_moments(jumps).values / 2) : scalar(1);
}

}  // namespace

void Movement::add(const Transitions& moved, const Transitions& ranks, double rounding) {
  if (count_ == 0) {
    first_ = moved.starts.col(0);
    squares_ = fourths_ = sums_ = sums_of_squares_ = Eigen::ArrayXd::Zero(first_.size());
    varies_ = moves_ = squares_ != 0;
  }
  const Eigen::ArrayXd furthest =
      (moved.starts.array().colwise() - first_).abs().rowwise().maxCoeff();
  const Eigen::ArrayXXd squares = (ranks.ends - ranks.starts).array().square();
  varies_ = varies_ || furthest > rounding * first_.abs();
  // A value near 0 may carry the rounding of a larger one.
  const Eigen::ArrayXXd sizes = moved.starts.array().abs();
  const Eigen::ArrayXXd noise = (rounding * sizes).colwise() + 1e-13 * sizes.rowwise().mean();
  moves_ = moves_ || ((moved.ends - moved.starts).array().abs() > noise).rowwise().any();
  count_ += static_cast<double>(squares.cols());
  squares_ += squares.rowwise().sum();
  fourths_ += squares.square().rowwise().sum();
  sums_ += ranks.starts.array().rowwise().sum();
  sums_of_squares_ += ranks.starts.array().square().rowwise().sum();
}

double Movement::mobility(Index row) const {
  const double scatter = sums_of_squares_[row] - square(sums_[row]) / count_;
  return scatter > 0 ? squares_[row] / scatter / 2 : 0;
}

double Movement::least_mobility_of_rows() const {
  double least = 1;
  for (Index i = 0; i < varies_.size(); ++i) {
    if (varies(i)) least = std::min(least, mobility(i));
  }
  return least;
}

// A target that is s sd off moves the mean by s·mobility, where the jumps have the variance
// 2·mobility. That is 10 errors at s = ½ once replicates·mobility = 800.
double Movement::replicates_needed(double mobility) {
  return mobility >= least_mobility ? 0 : 800 / std::max(mobility, 0.0);
}

bool Movement::is_slow(Index row) const {
  return varies(row) && count_ < replicates_needed(mobility(row));
}

// At the autocorrelation ρ = 1 − least_mobility, square jumps grow by (1 − ρ⁸)/(1 − ρ). The test is
// mean + 2·error < growth × the usual mean, where the error allows for one jump that was not seen.
bool Movement::levels_off(Index row, const Movement& longer) const {
  const double growth = (1 - std::pow(1 - least_mobility, 8)) / least_mobility;
  if (longer.count_ == 0) return false;
  const double one_jump = fourths_[row] / squares_[row];
  const double error = std::sqrt(longer.fourths_[row] + square(one_jump));
  return (longer.squares_[row] + 2 * error) / longer.count_ < growth * squares_[row] / count_;
}

// P(no move) ≤ exp(−least_move_rate·steps).
Outcome stuck(const std::string& fault, double replicates, double steps, double level) {
  const double needed = replicates * -std::log(level) / least_move_rate / steps;
  if (replicates < needed) {
    return Undecided{fmt::format("{} in {} tries; about {} would tell that from rare moves", fault,
                                 replicates, rounded_up(needed)),
                     needed};
  }
  return Fail{{.check = fmt::format("the movement of {} states", replicates),
               .expected = not_a_number,
               .observed = 0,
               .diagnosis = "",
               .fault = fault}};
}

std::optional<Outcome> Movement::standstill(const Names& names, double steps, double level) const {
  if (!moves_.any() && varies_.any()) return stuck("the kernel never moves", count_, steps, level);
  Names still;
  for (Index i = 0; i < moves_.size(); ++i) {
    if (varies_[i] && !moves_[i]) still.push_back(names[i]);
  }
  if (still.empty()) return std::nullopt;
  return Undecided{fmt::format("the kernel never moves {} in {} tries. If that is meant, as for "
                               "data or a fixed parameter, leave it out",
                               in_short(still), count_)};
}

std::optional<Outcome> judge_mobility(double mobility, double replicates) {
  const double needed = Movement::replicates_needed(mobility);
  if (replicates >= needed) return std::nullopt;
  return Undecided{
      fmt::format("the states barely move, by {} of an independent draw's mean square "
                  "jump, so a fault would not show{}",
                  to_text(std::max(mobility, 0.0), 2),
                  needed < 1e9 ? " in fewer than " + rounded_up(needed) + " draws" : ""),
      needed < 1e9 ? needed : 0};
}

std::optional<Outcome> judge_movement(const Movement& movement, const Transitions& kept,
                                      double steps, double level) {
  const Index d = kept.starts.rows();
  if (auto still = movement.standstill(component_names(d), movement.count() * steps, level / 2)) {
    return still;
  }
  double slowest = movement.least_mobility_of_rows();
  // Fewer moves could span too little by chance.
  if (d > 1 && changes(kept).rowwise().count().minCoeff() >= 10 * d) {
    const Vector all = mobilities(kept);
    const Index span = (all.array() > negligible_variance * all.maxCoeff()).count();
    if (span < all.size()) {
      // Each dimension has its share of the steps, and of the level.
      const auto count = static_cast<double>(kept.starts.cols());
      return stuck(fmt::format("the kernel moves in only {} of {} dimensions, as when components "
                               "share one random number",
                               span, all.size()),
                   count, count * steps / static_cast<double>(d),
                   level / 2 / static_cast<double>(d));
    }
    slowest = std::min(slowest, 30 * all[0]);  // even good kernels are slow along a narrow ridge
  }
  return judge_mobility(slowest, movement.count());
}

}  // namespace bayescheck::judging

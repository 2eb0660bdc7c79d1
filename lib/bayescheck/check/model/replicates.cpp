// From replies to ranks and moves.

#include "detail.hpp"
#include <bayescheck/check/engine/movement.hpp>

#include <algorithm>
#include <cmath>
#include <map>

namespace bayescheck::judging {
namespace {

constexpr double rounding = 1e-12;

// Independent draws give a sequence again with a probability of at most Π(its own frequencies).
bool is_unrepeatable(const Vector& values) {
  std::map<double, double> counts;
  for (const double x : values) ++counts[x];
  double surprise = 0;
  for (const auto& [x, n] : counts) {
    surprise += n * std::log(static_cast<double>(values.size()) / n);
  }
  return surprise > 44;
}

}  // namespace

Transitions Intake::read(const Replicate& reply, Index count) {
  if (!layout) {
    layout.emplace(reply.before, count, "before");
    layout->require_loglik("before");
  }
  Transitions moved{layout->table(reply.before, count, "before"),
                    layout->table(reply.after, count, "after")};
  for (Index i = 0; i < std::min<Index>(layout->parameters, 32); ++i) {
    for (const Index length : {16, 100}) {
      if (length > count) continue;
      const Vector first = moved.starts.row(i).head(length);
      if (!is_unrepeatable(first)) continue;
      if (!seen_.insert(fingerprint(first) + i).second) {
        throw Malformed(layout->names[i] + " has the same values as in an earlier reply. Does the "
                                           "program use the request's seed?");
      }
      if (first.tail(length - 1) == moved.ends.row(i).head(length - 1).transpose()) {
        throw Malformed("each replicate begins where the last one ended, as in a chain. Each "
                        "must draw its parameters afresh from the prior");
      }
      break;
    }
  }
  return moved;
}

RankMap::RankMap(const Matrix& pilot, Index stride) {
  for (Vector sorted : pilot.rowwise()) {
    std::sort(sorted.begin(), sorted.end());
    auto& [values, ranks] = rows_.emplace_back();
    for (Index first = 0, last = 0; first < sorted.size(); first = last) {
      const double x = sorted[first];
      while (last < sorted.size() && sorted[last] - x <= rounding * std::abs(x)) ++last;
      if (last == first + 1 && first % stride != 0 && last < sorted.size()) continue;
      values.push_back(x);
      ranks.push_back(static_cast<double>(first + last) / static_cast<double>(2 * sorted.size()));
    }
  }
}

// Beyond the knots it nears 0 or 1, on the scale of their range.
double RankMap::Knots::operator()(double x) const {
  const Index below = count_below(values, x);
  const Index k = std::max<Index>(below - 1, 0);
  if (below > 0 && below < std::ssize(values)) {
    return ranks[k] + (ranks[k + 1] - ranks[k]) * (x - values[k]) / (values[k + 1] - values[k]);
  }
  const double range = values.size() > 1 ? values.back() - values[0] : 1 + std::abs(values[0]);
  const double end = below == 0 ? 0 : 1;
  return end + (ranks[k] - end) / (1 + std::abs(x - values[k]) / range);
}

Transitions RankMap::operator()(const Transitions& moved) const {
  Transitions ranks = moved;
  for (Matrix* table : {&ranks.starts, &ranks.ends}) {
    for (Index i = 0; i < table->rows(); ++i) {
      for (double& x : table->row(i)) x = rows_[i](x);
    }
  }
  return ranks;
}

// Between neighbouring values the slope of a map is so erratic that the squares of tiny jumps would
// have no usable mean.
Moves::Moves(const Matrix& pilot)
    : rank_(pilot, 8),
      usual_{0, Eigen::ArrayXd::Zero(pilot.rows()), Eigen::ArrayXd::Zero(pilot.rows())},
      long_(usual_),
      own_squares_(usual_.squares),
      ranks_(usual_.squares),
      rank_squares_(usual_.squares),
      varies_(ranks_ != 0),
      moves_(varies_),
      has_ties_(varies_) {}

void Moves::add(const Transitions& moved, bool is_long) {
  const Transitions ranks = rank_(moved);
  const Eigen::ArrayXd highest = moved.starts.rowwise().maxCoeff();
  varies_ =
      varies_ || highest - moved.starts.rowwise().minCoeff().array() > rounding * highest.abs();
  const Index last = moved.starts.cols() - 1;
  has_ties_ =
      has_ties_ ||
      (moved.starts.leftCols(last).array() == moved.starts.rightCols(last).array()).rowwise().any();
  const Eigen::ArrayXXd squares = (ranks.ends - ranks.starts).array().square();
  moves_ = moves_ || (changes(moved, rounding) && squares > square(10 * rounding)).rowwise().any();
  Jumps& jumps = is_long ? long_ : usual_;
  jumps.count += static_cast<double>(squares.cols());
  jumps.squares += squares.rowwise().sum();
  jumps.fourths += squares.square().rowwise().sum();
  if (is_long) return;
  own_squares_ += (moved.ends - moved.starts).array().square().rowwise().sum();
  ranks_ += ranks.starts.rowwise().sum().array();
  rank_squares_ += ranks.starts.array().square().rowwise().sum();
}

double Moves::mobility(Index row) const {
  const double scatter = rank_squares_[row] - square(ranks_[row]) / usual_.count;
  return scatter > 0 ? usual_.squares[row] / scatter / 2 : 0;
}

double Moves::jump(Index row) const {
  return std::sqrt(usual_.squares[row] / usual_.count);
}

double Moves::sd(Index row) const {
  return std::sqrt(own_squares_[row] / usual_.count / 2);
}

// A target that is off by s sd shows as a drift of s·mobility, so 800/mobility replicates find
// half an sd. At an autocorrelation of ρ, the mean square jump grows by (1 − ρ⁸)/(1 − ρ): 7.2 at
// ρ = 0.97. It must be under that with two errors to spare, where one more jump is an error too.
bool Moves::is_slow(Index row) const {
  if (mobility(row) >= std::min(least_mobility, 800 / usual_.count)) return false;
  const double one_jump = usual_.fourths[row] / usual_.squares[row];
  const double most = long_.squares[row] + 2 * std::sqrt(long_.fourths[row] + square(one_jump));
  return !(most / long_.count < 7.2 * usual_.squares[row] / usual_.count);
}

}  // namespace bayescheck::judging

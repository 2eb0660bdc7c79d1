#include "detail/moves.hpp"

namespace bayescheck::judging::density {

Aspects Move::g() const {
  const double sign = to.z > from.z ? 1 : -1;
  const double v = std::tanh(0.4 * (from.z + to.z));  // about uniform on [−1, 1]
  return {sign, sign * v, sign * (3 * v * v - 1) / 2, sign * v * (5 * v * v - 3) / 2,
          std::tanh(gain / 2)};
}

std::variant<std::vector<Move>, Fail> Mover::draw(Index count, Random& random,
                                                  const std::function<bool(Index, Index)>& picks) {
  // For the mean of σ(r). Long steps suit the widest posteriors, which tell the most.
  constexpr double aim = 0.14;
  constexpr double leaps = 1.0 / 8;  // the share of the steps that compare distant modes
  Points points = subject.simulate(random, count);
  std::vector<Move> moves;
  Eigen::ArrayXd tried = Eigen::ArrayXd::Zero(steps_.size());
  Eigen::ArrayXd accepted = tried;
  for (Index j = 0; j < count; ++j) {
    for (Index c = 0; c < steps_.size(); ++c) {
      if (!picks(j, c)) continue;
      const Coordinate& coordinate = subject.coordinates[c];
      const auto from = coordinate.place_of(subject.replicates(coordinate.row, j), random);
      if (!from) continue;
      const double step =
          (random.uniform() < leaps ? 1.5 : steps_[c]) * std::exp2(2 * random.uniform() - 1);
      for (const double z : {from->z + step, from->z - step}) {
        ++tried[c];
        const auto to = coordinate.place_at(z);
        if (!to || !subject.keeps_ranges(j, coordinate, to->value)) continue;
        if (coordinate.is_discrete() && to->value == from->value) {
          accepted[c] += 0.5;
          continue;
        }
        subject.move(points, j, coordinate, to->value);
        moves.push_back({j, c, *from, *to});
      }
    }
  }
  const Vector values = subject.evaluate(function, points);
  if (auto fail = subject.flaw_in(function, values)) return *fail;
  for (Index k = count; Move & move : moves) {
    move.gain = values[k++] - values[move.replicate];
    accepted[move.coordinate] += acceptance(move.log_odds());
  }
  std::erase_if(moves, [](const Move& move) { return !std::isfinite(move.gain); });
  steps_ = (steps_ * (5 * (accepted - aim * tried) / tried.max(10)).exp()).min(1.5).max(1e-12);
  return moves;
}

}  // namespace bayescheck::judging::density

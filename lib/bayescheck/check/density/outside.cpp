// Mass where the simulator never goes. A coordinate is reflected in an edge of its range, which is
// its own reverse. So σ(r) has the same mean on the way out as on the way in.

#include "detail/attention.hpp"
#include "detail/subject.hpp"

#include <fmt/format.h>

namespace bayescheck::judging::density {
namespace {

// Labels are not taken beyond their set, nor a count below 0, where an index would wrap around.
bool may_cross(const Coordinate& c, bool is_upper) {
  return !c.is_discrete() ||
         (c.is_whole && !c.is_binary && !c.is_indicator && (is_upper || c.range.lowest != 0));
}

// Half of the time it is 0, if that lies beyond the edge: a scale may count only by its square.
double mirror_of(const Coordinate& c, bool is_upper, Random& random) {
  const double edge = is_upper ? c.range.highest : c.range.lowest;
  if (c.is_whole) return edge + (is_upper ? 0.5 : -0.5);
  return (is_upper ? edge < 0 : edge > 0) && random.uniform() < 0.5 ? 0 : edge;
}

class Reflections final : public Experiment {
 public:
  Reflections(Subject& subject, Random& random)
      : subject_(subject), random_(random), attention_(std::ssize(subject.coordinates), 2) {
    for (const Coordinate& c : subject.coordinates)
      scores.insert(scores.end(), 2, {subject.name(c)});
    cost = subject.cost_of(attention_.usual_picks());
    plan = {.noun = "replicates", .first = 64, .enough = 4096, .demanded = infinity};
  }

  [[nodiscard]] Index request_size(Index turn) const override { return turn < 256 ? 64 : 256; }

  std::variant<Matrix, Fail> draw(Index count) override {
    Points points = subject_.simulate(random_, count);
    std::vector<std::pair<Index, double>> crossings;  // the score, and 1 for the way out or −1
    for (Index j = 0; j < count; ++j) {
      for (Index k = 0; k < std::ssize(subject_.coordinates); ++k) {
        const Coordinate& c = subject_.coordinates[k];
        const double from = subject_.replicates(c.row, j);
        const bool is_upper = from >= c.centre;
        if (!attention_.picks(k, random_) || !may_cross(c, is_upper) || c.is_atom(from)) continue;
        const double to = 2 * mirror_of(c, is_upper, random_) - from;
        if ((to >= c.centre) != is_upper || c.is_atom(to) ||
            (c.is_whole && c.range.lowest >= 0 && to < 0) ||
            !(c.is_whole || c.is_resolved(from, to))) {
          continue;
        }
        subject_.move(points, j, c, to);
        crossings.emplace_back(2 * k + (is_upper ? 1 : 0), (to > from) == is_upper ? 1 : -1);
      }
    }
    const Vector logp = subject_.evaluate(Function::logp, points);
    if (auto fail = subject_.flaw_in(Function::logp, logp)) return *fail;
    Matrix values = Matrix::Zero(std::ssize(scores), count);
    for (Index point = count; const auto& [score, sign] : crossings) {
      const Index j = points.replicates[point];
      values(score, j) = sign * acceptance(logp[point++] - logp[j]);
    }
    attention_.learn(values);
    return values;
  }

  Fail describe(const Evidence& evidence) override {
    const Index score = evidence.suspects()[0];
    const Interval& range = subject_.coordinates[score / 2].range;
    const std::string place =
        fmt::format("{} {} {}", evidence.name(score), score % 2 == 1 ? ">" : "<",
                    to_text(score % 2 == 1 ? range.highest : range.lowest, 3));
    const Finding finding{
        "the mass at " + place, not_a_number, not_a_number,
        evidence.test().mean(score) < 0
            ? fmt::format("logp has too little mass at {}.", place)
            : fmt::format("logp has mass at {}, where the simulator seldom or never goes. Past "
                          "a bound it must give −inf. If the bounds are declared elsewhere, "
                          "say so with --skip outside.",
                          place)};
    subject_.excuse_rounding(finding);
    return {finding};
  }

 private:
  Subject& subject_;
  Random& random_;
  Attention attention_;
};

}  // namespace

std::unique_ptr<Experiment> begin_reflections(Subject& subject, Trial& trial) {
  return std::make_unique<Reflections>(subject, trial.random);
}

}  // namespace bayescheck::judging::density

// Is p normalised? Take x from the simulator, and x' from the known law q under which each z is
// N(0, 1). Then q(x)/(p(x) + q(x)) and p(x')/(p(x') + q(x')) both have the mean ∫pq/(p + q).

#include "detail/subject.hpp"

#include <fmt/format.h>

#include <numbers>
#include <numeric>

namespace bayescheck::judging::density {
namespace {

double log_q(const std::optional<Coordinate::Place>& at) {
  return at ? -(square(at->z) + std::log(2 * std::numbers::pi)) / 2 - at->log_slope : -infinity;
}

// log p − log q at x and at x'. It is not finite where either is 0.
using Ratios = std::vector<std::pair<double, double>>;

// The score if p were divided by e^c, which rises with c, and its slope.
std::pair<double, double> balance(const std::pair<double, double>& ratios, double c) {
  const double own = acceptance(c - ratios.first);
  const double other = acceptance(ratios.second - c);
  return {own - other, own * (1 - own) + other * (1 - other)};
}

class Constant final : public Experiment {
 public:
  Constant(Subject& subject, Random& random) : subject_(subject), random_(random) {
    scores = {{"the constant"}};
    cost = subject.cost_of(1);
    plan = {.noun = "replicates", .first = 256, .enough = 20'000, .demanded = infinity};
  }

  std::variant<Matrix, Fail> draw(Index count) override {
    Ratios ratios;
    if (auto fail = add_ratios(ratios, count, random_)) return *fail;
    Matrix values(1, count);
    for (Index j = 0; j < count; ++j) {
      const auto [score, slope] = balance(ratios[j], 0);
      values(0, j) = score;
      slope_ += slope;
    }
    return values;
  }

  Fail describe(const Evidence& evidence) override {
    Finding finding{"the total mass", not_a_number, not_a_number,
                    fmt::format("logp is not normalised: its total mass is {} than 1.",
                                evidence.test().mean(0) < 0 ? "more" : "less")};
    if (!subject_.constrained().empty()) {
      add_sentence(finding, "That is as a density of the free numbers, without the last that each "
                            "constraint fixes, and not by area on the constraint's surface.");
    }
    subject_.excuse_rounding(finding);
    return {finding, std::bind_front(&Constant::measure, this)};
  }

  Outcome review(const Evidence& evidence, double /*level*/) override {
    constexpr double demanded = 0.2;
    const auto count = static_cast<double>(evidence.test().count());
    const double size = evidence.detectable(0) * count / slope_;
    if (size <= demanded) {
      return Pass{.excludes =
                      fmt::format("a total mass that is off by {}%, on average over the data",
                                  to_text(100 * std::expm1(size), 2))};
    }
    return Undecided{"the draws cannot exclude a total mass that is 20% off. That needs few "
                     "parameters, and a law that changes little with the data",
                     count * square(size / demanded)};
  }

 private:
  std::optional<Fail> add_ratios(Ratios& ratios, Index count, Random& random) {
    Points points = subject_.simulate(random, count);
    Matrix logq = Matrix::Zero(2, count);
    for (Index j = 0; j < count; ++j) {
      const Vector from = subject_.replicates.col(j);
      Vector to = from;
      for (const Coordinate& c : subject_.coordinates) {
        const auto place = c.place_at(random.normal());
        logq(0, j) += log_q(c.place_of(from[c.row], random));
        logq(1, j) += log_q(place);
        if (place) c.move(to, place->value);
      }
      for (const Coordinate& c : subject_.coordinates) {
        if (!c.has_followers_in_range(from)) logq(0, j) = -infinity;
        if (!c.has_followers_in_range(to)) logq(1, j) = -infinity;
      }
      points.add(j, std::isfinite(logq(1, j)) ? to : from);
    }
    const Vector logp = subject_.evaluate(Function::logp, points);
    for (Index j = 0; j < count; ++j) {
      ratios.emplace_back(logp[j] - logq(0, j), logp[count + j] - logq(1, j));
    }
    return subject_.flaw_in(Function::logp, logp);
  }

  // The constant at which fresh scores sum to 0 (bridge sampling; Meng and Wong, 1996).
  void measure(Finding& finding, Inquiry& inquiry) {
    Ratios ratios;
    inquiry.budget.spend(8192, cost, [&](Index n) { add_ratios(ratios, n, inquiry.random); });
    Interval bracket{-1e6, 1e6};
    Eigen::Array3d sums;  // of the scores, their squares and their slopes
    while (bracket.highest - bracket.lowest > 1e-5) {
      const double c = std::midpoint(bracket.lowest, bracket.highest);
      sums.setZero();
      for (const auto& pair : ratios) {
        const auto [score, slope] = balance(pair, c);
        sums += Eigen::Array3d(score, square(score), slope);
      }
      (sums[0] < 0 ? bracket.lowest : bracket.highest) = c;
    }
    const double error = std::sqrt(sums[1]) / sums[2];
    if (!(error < 0.1) || std::abs(bracket.lowest) < 3 * error) return;
    finding.expected = 1;
    finding.observed = std::exp(bracket.lowest);
    add_sentence(finding, fmt::format("The mass is {} (± {}%), so logp is too {} by {}.",
                                      to_text(finding.observed, 3), to_text(100 * error, 1),
                                      bracket.lowest > 0 ? "high" : "low",
                                      to_text(std::abs(bracket.lowest), 3)));
  }

  Subject& subject_;
  Random& random_;
  double slope_ = 0;
};

}  // namespace

std::unique_ptr<Experiment> begin_constant(Subject& subject, Trial& trial) {
  return std::make_unique<Constant>(subject, trial.random);
}

}  // namespace bayescheck::judging::density

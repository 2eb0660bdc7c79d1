// The scores of the steps, and what they show.

#include "detail/moves.hpp"

#include "detail/attention.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace bayescheck::judging::density {
namespace {

// Of one coordinate, over all replicates. A tilt c·t moves the mean of g·σ(r) by c·E[g·σ(r)·Δt]/2.
struct Response {
  double moves = 0;
  double accepted = 0;
  double to_shift = 0;       // per sd. It is E∣d·z∣ ≥ E∣d∣·E∣z∣, for the score d and a normal law
  double to_power = 0;       // t = log p
  double to_wide_prior = 0;  // t = 3z²/8
};

constexpr const char* all_together = "all parameters";

// Each coordinate, and then each list and all of them.
std::vector<Group> groups_of(const Subject& subject) {
  std::vector<Group> groups;
  Group all{all_together, {}};
  for (Index c = 0; c < std::ssize(subject.coordinates); ++c) {
    groups.push_back({subject.name(subject.coordinates[c]), {c}});
    all.members.push_back(c);
  }
  std::ranges::copy(lists_of(subject), std::back_inserter(groups));
  if (groups.back().members != all.members) groups.push_back(all);
  return groups;
}

// Among many, only neighbours.
std::vector<std::pair<Index, Index>> pairs_among(Index count) {
  std::vector<std::pair<Index, Index>> pairs;
  for (Index b = 1; b < count; ++b) {
    for (Index a = count > 16 ? b - 1 : 0; a < b; ++a) pairs.emplace_back(a, b);
  }
  return pairs;
}

const char* in_words(Index aspect, bool is_positive) {
  if (aspect == location) return is_positive ? "favours high values" : "favours low values";
  if (aspect == spread) return is_positive ? "favours extreme values" : "favours central values";
  if (aspect == sharpness)
    return is_positive ? "is too narrow, or in the wrong place" : "is too wide";
  return "has the wrong shape";
}

class Moves final : public Experiment {
 public:
  Moves(Subject& subject, Function function, Random& random, bool has_prior_case)
      : mover_(subject, function),
        random_(random),
        has_prior_case_(has_prior_case),
        groups_(groups_of(subject)),
        pairs_(pairs_among(std::ssize(subject.coordinates))),
        responses_(subject.coordinates.size()),
        attention_(std::ssize(responses_), aspects) {
    for (const Group& group : groups_) {
      for (Index aspect = 0; aspect < aspects; ++aspect) {
        scores.push_back({.name = group.name,
                          .weight = aspect == skew || aspect == peak ? 0.25 : 1,
                          .tier = group.name == all_together ? 1 : 0,
                          .error = aspect == location ? Error::shift : Error::variance});
      }
    }
    for (const auto& [a, b] : pairs_) {
      scores.push_back(
          {.name = groups_[a].name + " and " + groups_[b].name, .weight = 0.25, .tier = 2});
    }
    cost = subject.cost_of(2 * attention_.usual_picks());
    plan = {.noun = "replicates", .first = 64, .enough = is_prior() ? 10'000 : 20'000};
    if (is_prior()) plan.demanded = infinity;  // a pass speaks of the posterior
  }

  // The steps adapt often at first. There are few sizes, since JAX compiles anew for each.
  [[nodiscard]] Index request_size(Index turn) const override { return turn < 1024 ? 64 : 256; }

  std::variant<Matrix, Fail> draw(Index count) override {
    Matrix picked = Matrix::Zero(std::ssize(responses_), count);
    const auto drawn = mover_.draw(count, random_, [&](Index j, Index c) {
      return (picked(c, j) = attention_.picks(c, random_) ? 1 : 0) > 0;
    });
    if (const auto* fail = std::get_if<Fail>(&drawn)) return *fail;
    Matrix values = Matrix::Zero(std::ssize(scores), count);
    for (const Move& move : std::get<std::vector<Move>>(drawn)) {
      const double chance = acceptance(move.log_odds());
      Aspects score = move.g() * chance / 2;
      score[location] *= 2;  // a step and its opposite have two signs
      values.col(move.replicate).segment<aspects>(aspects * move.coordinate).array() += score;
      Response& response = responses_[move.coordinate];
      response.moves += 1;
      response.accepted += chance;
      response.to_power += score[sharpness] * std::min(move.gain, 10.0) / 2;
      response.to_wide_prior += score[spread] * 3 / 16 * (square(move.to.z) - square(move.from.z));
    }
    for (Index k = 0; k < std::ssize(groups_); ++k) {
      auto own = values.middleRows<aspects>(aspects * k);
      if (k < std::ssize(responses_)) {
        responses_[k].to_shift += 0.8 * own.row(location).cwiseAbs().sum();
        continue;
      }
      for (const Index c : groups_[k].members) own += values.middleRows<aspects>(aspects * c);
      const Vector counts = picked(groups_[k].members, Eigen::seq(0, count - 1)).colwise().sum();
      own *= counts.cwiseMax(1).cwiseInverse().asDiagonal();
    }
    score_pairs(values);
    attention_.learn(values);
    return values;
  }

  Fail describe(const Evidence& evidence) override {
    const std::vector<Index> off = evidence.suspects();
    const Index first = off[0];
    const Index first_pair = aspects * std::ssize(groups_);
    std::vector<Group> suspects;
    Names others;
    bool may_be_tied = false;
    for (const Index score : off) {
      if (score >= first_pair) continue;
      may_be_tied =
          may_be_tied || (score % aspects == sharpness && evidence.test().mean(score) < 0);
      const Group& group = groups_[score / aspects];
      if (std::ranges::count(suspects, group.name, &Group::name) > 0) continue;
      if (!suspects.empty() && group.members.size() == 1) others.push_back(group.name);
      suspects.push_back(group);
    }
    const std::string& name = evidence.name(first);
    Finding finding{"the density of " + name, not_a_number, not_a_number,
                    fmt::format("{} does not agree with the simulator, as {} evaluations show. In "
                                "{}, it {}.",
                                name_of(mover_.function), mover_.subject.evaluations, name,
                                first >= first_pair
                                    ? "has the wrong dependence"
                                    : in_words(first % aspects, evidence.test().mean(first) > 0))};
    if (!is_prior()) mover_.subject.excuse_rounding(finding);
    if (suspects.empty()) return {finding};
    if (!others.empty()) add_sentence(finding, "It is off in " + in_short(others) + " too.");
    return {finding, [this, suspects, may_be_tied](Finding& found, Inquiry& inquiry) {
              measure_factor(found, inquiry, mover_, suspects);
              if (found.tilt || !may_be_tied || responses_.size() == 1) return;
              add_sentence(found,
                           "If a parameter is a nonlinear function of others, list only those.");
            }};
  }

  Outcome review(const Evidence& evidence, double /*level*/) override {
    const auto count = static_cast<double>(evidence.test().count());
    Names stuck;
    Names fixed;
    Names swamped;
    Names with_atoms;
    for (Index c = 0; c < std::ssize(responses_); ++c) {
      const Coordinate& coordinate = mover_.subject.coordinates[c];
      const Response& response = responses_[c];
      const std::string& name = groups_[c].name;
      const bool is_fixed = coordinate.is_indicator ||
                            (coordinate.is_discrete() && response.accepted < response.moves / 20);
      set_effects(c, is_fixed || is_prior() ? 0 : count);
      if (is_fixed) fixed.push_back(name);
      if (!is_fixed && response.to_shift <= response.moves / 1000) {
        stuck.push_back(name);
      }
      if (coordinate.has_atoms()) with_atoms.push_back(name);
      if ((is_prior() || !has_prior_case_) && !coordinate.is_discrete() &&
          response.to_wide_prior < count * evidence.detectable(aspects * c + spread)) {
        swamped.push_back(name);
      }
    }
    if (!stuck.empty() && count >= 1000) {
      return Undecided{fmt::format(
          "{} cannot be moved alone to another point with a finite density. If that is due to a "
          "nonlinear constraint, list only the free parameters",
          in_short(stuck))};
    }
    Pass pass;
    const auto mention = [&](const Names& names, const char* sentence) {
      if (!names.empty())
        add_sentence(pass.caveat, fmt::format(fmt::runtime(sentence), in_short(names)));
    };
    if (is_prior()) {
      mention(
          swamped,
          "The other parameters outweigh the prior of {}, where one twice too wide could pass.");
      return pass;
    }
    mention(fixed, "That leaves out {}, whose value is all but certain given the rest.");
    mention(
        mover_.subject.constrained(),
        "It takes {} as constant, or as linear in the others, since the simulator draws it so.");
    mention(with_atoms, "The weight of the values that repeat in {} was not tested.");
    mention(swamped, "The rest of the model outweighs the prior of {}, where one twice too wide "
                     "could pass; a smaller data set, or logprior, may show it.");
    add_sentence(pass.caveat,
                 "It cannot see a mistake that the simulator shares, or a sampler that fails.");
    return pass;
  }

 private:
  [[nodiscard]] bool is_prior() const { return mover_.function == Function::logprior; }

  // The score of one's location, times the place of the other, which does not move.
  void score_pairs(Matrix& values) const {
    const auto moved_beside = [&](Index moved, Index still) -> Vector {
      const Coordinate& c = mover_.subject.coordinates[still];
      const auto gaps = mover_.subject.replicates.row(c.row).array() - c.centre;
      return values.row(aspects * moved + location).array() * (gaps / (c.width + 1e-300)).tanh();
    };
    for (Index row = aspects * std::ssize(groups_); const auto& [a, b] : pairs_) {
      values.row(row++) = (moved_beside(a, b) + moved_beside(b, a)) / 2;
    }
  }

  // A stretch by v in variance is the power 1 − v of a normal law, and 1 − v/2 of a Laplace law.
  // Near a pole a power does far more, so no law counts as more sensitive than a normal one.
  void set_effects(Index c, double count) {
    scores[aspects * c + location].effect = scores[aspects * c + sharpness].effect = nullptr;
    if (count == 0) return;
    scores[aspects * c + location].effect = [slope = responses_[c].to_shift / count](double shift) {
      return slope * std::tanh(shift);
    };
    scores[aspects * c + sharpness].effect =
        [slope = std::min(responses_[c].to_power, 0.4 * responses_[c].to_shift) / count](double v) {
          return slope * (1 - 1 / std::sqrt(1 + v));
        };
  }

  Mover mover_;
  Random& random_;
  bool has_prior_case_;
  std::vector<Group> groups_;
  std::vector<std::pair<Index, Index>> pairs_;
  std::vector<Response> responses_;
  Attention attention_;
};

}  // namespace

std::vector<Group> lists_of(const Subject& subject) {
  std::vector<Group> lists;
  for (const auto& [name, first, size] : subject.layout().lists()) {
    Group list{name, {}};
    for (Index c = 0; c < std::ssize(subject.coordinates); ++c) {
      const Index row = subject.coordinates[c].row;
      if (row >= first && row < first + size) list.members.push_back(c);
    }
    if (list.members.size() > 1) lists.push_back(list);
  }
  return lists;
}

std::unique_ptr<Experiment> begin_moves(Subject& subject, Function function, Trial& trial,
                                        bool has_prior_case) {
  return std::make_unique<Moves>(subject, function, trial.random, has_prior_case);
}

}  // namespace bayescheck::judging::density

// The factor by which a density is off.

#include "detail/moves.hpp"
#include <bayescheck/check/engine/tilt.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace bayescheck::judging::density {
namespace {

using Array = Eigen::ArrayXd;

// A name such as log_tau says which further terms are worth a try.
void add_group_terms(Terms& terms, const Group& group, const std::vector<Move>& moves,
                     const Subject& subject) {
  const Coordinate& first = subject.coordinates[group.members[0]];
  Array x = Array::Constant(std::ssize(moves), first.centre);
  Array y = x;
  for (Index k = 0; k < x.size(); ++k) {
    if (!std::ranges::binary_search(group.members, moves[k].coordinate)) continue;
    x[k] = moves[k].from.value;
    y[k] = moves[k].to.value;
  }
  const std::string& name = group.name;
  const bool is_list = group.members.size() > 1;
  const auto add = [&](const std::string& term, const auto& f) -> Term& {
    return terms.emplace_back(
        Term{term, f(x), f(y), "exp(", 0, (is_list ? "·Σ " : "·") + term + ")"});
  };
  const auto jacobian = [&](const char* inverse) {
    return fmt::format("the Jacobian is missing, as when the prior is that of {}({})", inverse,
                       name);
  };
  add_terms(terms, name, {x.transpose(), y.transpose()}, is_list);
  if (name.starts_with("logit")) {
    add("log logistic'(" + name + ")", [](const Array& u) -> Array {
      return -u.abs() - 2 * (-u.abs()).exp().log1p();
    }).faults = {{-1, jacobian("logistic")}};
  } else if (name.starts_with("log")) {
    std::ranges::find(terms, name, &Term::name)->faults = {{-1, jacobian("exp")}};
    add("exp(" + name + ")", [](const Array& u) -> Array { return u.exp(); });
    add("exp(2·" + name + ")", [](const Array& u) -> Array { return (2 * u).exp(); });
  }
  if (first.is_discrete() || first.width == 0 || !(std::abs(first.centre) > first.width / 4))
    return;
  const int digits = 1 + static_cast<int>(std::log10(4 * std::abs(first.centre) / first.width));
  const std::string centre = to_text(std::abs(first.centre), digits);
  add(fmt::format("({} {} {})²", name, first.centre > 0 ? "−" : "+", centre),
      [&](const Array& u) -> Array {
        return (u - std::copysign(std::stod(centre), first.centre)).square();
      });
}

Terms factor_terms(const std::vector<Move>& moves, const std::vector<Group>& groups,
                   const Subject& subject) {
  Terms terms;
  for (const Group& group : groups) add_group_terms(terms, group, moves, subject);
  for (Term& term : terms) term.opening = "It is off by the factor ";
  drop_twins(terms);
  const Array none = Array::Zero(std::ssize(moves));
  Eigen::Array<double, aspects, Eigen::Dynamic> g(aspects, none.size());
  for (Index k = 0; k < none.size(); ++k) g.col(k) = moves[k].g();
  const Array is_first = Array::NullaryExpr(none.size(), [&](Index k) {
    return std::ranges::binary_search(groups[0].members, moves[k].coordinate) ? 1.0 : 0.0;
  });
  for (const auto& row : g.rowwise()) {  // for the first suspect, and apart for the others
    terms.push_back({"", none, row.transpose() * is_first});
    terms.push_back({"", none, row.transpose() * (1 - is_first)});
  }
  terms.push_back({known_log_odds, none,
                   Array::NullaryExpr(none.size(), [&](Index k) { return moves[k].log_odds(); })});
  return terms;
}

}  // namespace

void measure_factor(Finding& finding, Inquiry& inquiry, Mover& mover,
                    const std::vector<Group>& suspects) {
  // The first few suspects, and the list to which the very first belongs.
  std::vector<Group> groups(suspects.begin(),
                            suspects.begin() + std::min<Index>(std::ssize(suspects), 4));
  if (groups[0].members.size() == 1) {
    std::ranges::copy_if(lists_of(mover.subject), std::back_inserter(groups), [&](const Group& g) {
      return std::ranges::count(g.members, suspects[0].members[0]) > 0 &&
             std::ranges::count(groups, g.name, &Group::name) == 0;
    });
  }
  Vector chances = Vector::Zero(std::ssize(mover.subject.coordinates));
  for (double picks = 4; const Group& group : groups) {
    for (const Index c : group.members) {
      chances[c] = std::max(chances[c], picks / static_cast<double>(group.members.size()));
    }
    picks = 0.5;
  }
  Cost cost = mover.subject.cost_of(2 * chances.cwiseMin(1).sum());
  std::vector<Move> moves;
  const auto request = [&](Index count) {
    const auto drawn = mover.draw(count, inquiry.random, [&](Index /*replicate*/, Index c) {
      return inquiry.random.uniform() < chances[c];
    });
    if (const auto* fail = std::get_if<Fail>(&drawn)) throw Doubt(fail->finding.diagnosis);
    std::ranges::copy(std::get<std::vector<Move>>(drawn), std::back_inserter(moves));
  };
  Index replicates = 0;
  Index least = 0;
  const auto grow = [&](Index total) {
    const Index more = std::max({total, least, replicates}) - replicates;
    inquiry.budget.spend(more, cost, request);
    replicates += more;
    return std::vector<Terms>{factor_terms(moves, groups, mover.subject)};
  };
  // A large factor is soon measured, but its form takes longer to test.
  const Index most = cost.work > 6 ? 32'768 : 65'536;
  Finding first = finding;
  measure_tilt(first, most, grow, true);
  if (!first.tilt) return;
  least = most / 4;
  measure_tilt(finding, most, grow, true);
}

}  // namespace bayescheck::judging::density

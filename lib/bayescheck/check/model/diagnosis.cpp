// What drifts, and the target that the kernel really keeps.

#include "detail.hpp"
#include <bayescheck/check/engine/movement.hpp>
#include <bayescheck/check/engine/tilt.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace bayescheck::judging {
namespace {

using Array = Eigen::ArrayXd;

constexpr Index most_rows_with_terms = 16;
constexpr double clear_score = 3.5;

Transitions rows_of(const Transitions& all, const Part& part) {
  return {all.starts.middleRows(part.first, part.size), all.ends.middleRows(part.first, part.size)};
}

Array mean_squares(const Matrix& rows) {
  return (rows.colwise() - rows.rowwise().mean().eval()).array().square().colwise().mean();
}

double correlation(const Matrix& ranks, const Bet& bet) {
  const auto unit = [&](Index i) -> Vector {
    return (ranks.row(i).array() - ranks.row(i).mean()).matrix().normalized();
  };
  return unit(bet.rows.first).dot(unit(bet.other));
}

// Heavy tails leave a moment unclear, and then a quantile speaks for it.
Finding drift_of(const Transitions& moved, const Transitions& ranks, const Bet& bet) {
  const std::string name = (bet.rows.size > 1 ? "the components of " : "") + bet.rows.name;
  if (bet.on == Bet::On::pair) {
    return {"the rank correlation of " + name, correlation(ranks.starts, bet),
            correlation(ranks.ends, bet), ""};
  }
  const auto [before, after] = rows_of(moved, bet.rows);
  const Array change = (after - before).colwise().mean();
  if (drift_score(change) > clear_score) {
    return {"the mean of " + name, before.mean(), after.mean(), ""};
  }
  const Array start = mean_squares(before);
  const Array end = mean_squares(after);
  if (drift_score(end - start) > clear_score) {
    return {"the sd of " + name, std::sqrt(start.mean()), std::sqrt(end.mean()), ""};
  }
  return quantile_gap(after.reshaped(), before.reshaped(), name).first;
}

// Whether nearly all changes are in one proportion. A few wild ones must not decide that.
bool are_twins(const Array& a, const Array& b) {
  const double factor = a.abs().sqrt().sum() / b.abs().sqrt().sum();
  const Array gap = (a.abs() - square(factor) * b.abs()).abs();
  return 10 * (a != 0 && gap <= a.abs() / 1000).count() > 9 * (a != 0 || b != 0).count();
}

// Such terms say the same, as do log σ and log σ², and the first is kept.
void drop_twins(Terms& terms) {
  std::vector<Array> kept;
  for (Term& term : terms) {
    const Array own = (term.after - term.before).head(1000);
    if (std::ranges::any_of(kept, [&](const Array& other) { return are_twins(own, other); })) {
      term.prefix.clear();
    } else {
      kept.push_back(own);
    }
  }
}

// The parameters whose ranks drift most, in their order.
std::vector<Index> drifting_rows(const Transitions& ranks, Index parameters) {
  std::vector<Index> rows(parameters);
  std::iota(rows.begin(), rows.end(), 0);
  const Array scores = Array::NullaryExpr(parameters, [&](Index i) {
    const Array u = ranks.starts.row(i);
    const Array w = ranks.ends.row(i);
    return std::max(drift_score(w - u), drift_score((w - 0.5).square() - (u - 0.5).square()));
  });
  std::ranges::stable_sort(rows, {}, [&](Index i) { return -scores[i]; });
  rows.resize(std::min(parameters, most_rows_with_terms));
  std::ranges::sort(rows);
  return rows;
}

Terms terms_of(const Transitions& moved, const Transitions& ranks, const Layout& layout,
               const std::vector<Index>& rows) {
  Terms terms;
  for (const auto& [name, make] :
       {std::pair("loglik", &likelihood_term), std::pair("logprior", &prior_term)}) {
    if (const auto row = layout.row_of(name)) {
      terms.push_back(make(moved.starts.row(*row), moved.ends.row(*row)));
    }
  }
  std::vector<Part> parts;
  for (const Index i : rows) parts.push_back({layout.names[i], i, 1});
  for (const Part& list : lists_in(layout)) {
    const auto holds = [&](Index i) { return i >= list.first && i < list.first + list.size; };
    if (std::ranges::any_of(rows, holds)) parts.push_back(list);
  }
  for (const Part& part : parts) add_terms(terms, part.name, rows_of(moved, part));
  drop_twins(terms);
  for (Index i = layout.parameters; i < layout.rows(); ++i) parts.push_back({"", i, 1});
  for (const Part& part : parts) {
    const auto [before, after] = rows_of(ranks, part);
    terms.push_back({"", before.colwise().mean(), after.colwise().mean()});
    terms.push_back({"", (before.array() - 0.5).square().colwise().mean(),
                     (after.array() - 0.5).square().colwise().mean()});
  }
  return terms;
}

}  // namespace

Finding describe_drift(const Transitions& moved, const Transitions& ranks,
                       const std::vector<Bet>& suspects) {
  Finding finding = drift_of(moved, ranks, suspects[0]);
  const double drift = finding.observed - finding.expected;
  finding.diagnosis =
      fmt::format("The kernel {} {} by {}, where it must leave it as it is.",
                  drift > 0 ? "raises" : "lowers", finding.check, to_text(std::abs(drift), 2));
  Names others;
  for (const Bet& bet : std::span(suspects).subspan(1)) {
    if (bet.on != Bet::On::pair) others.push_back(bet.rows.name);
  }
  if (!others.empty()) {
    add_sentence(finding, fmt::format("There is drift in {} too.", in_short(others)));
  }
  add_sentence(finding, "It does not keep the posterior of the model that is simulated.");
  return finding;
}

void measure_model_tilt(Finding& finding, const Layout& layout, const RankMap& rank, Index most,
                        const std::function<const Transitions&(Index)>& grow) {
  std::vector<Index> rows;
  const auto sample = [&](Index total) {
    const Transitions& moved = grow(total);
    const Transitions ranks = rank(moved);
    if (rows.empty()) rows = drifting_rows(ranks, layout.parameters);
    return std::vector<Terms>{terms_of(moved, ranks, layout, rows)};
  };
  measure_tilt(finding, most, sample, true);
}

}  // namespace bayescheck::judging

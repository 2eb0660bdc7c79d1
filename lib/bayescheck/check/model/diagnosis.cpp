// The target that the kernel really keeps.

#include "detail.hpp"
#include <bayescheck/check/engine/tilt.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace bayescheck::judging {
namespace {

using Array = Eigen::ArrayXd;

constexpr Index most_rows_with_terms = 16;

Transitions rows_of(const Transitions& all, const Part& part) {
  return {all.starts.middleRows(part.first, part.size), all.ends.middleRows(part.first, part.size)};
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
      terms.emplace_back(make(moved.starts.row(*row), moved.ends.row(*row))).is_reported = true;
    }
  }
  std::vector<Part> parts;
  for (const Index i : rows) parts.push_back({layout.names[i], i, 1});
  for (const Part& list : layout.lists()) {
    const auto holds = [&](Index i) { return i >= list.first && i < list.first + list.size; };
    if (std::ranges::any_of(rows, holds)) parts.push_back(list);
  }
  for (const Part& part : parts) add_terms(terms, part.name, rows_of(moved, part), part.size > 1);
  drop_twins(terms);
  for (Index i = layout.parameters; i < layout.reported; ++i) parts.push_back({"", i, 1});
  for (const Part& part : parts) {
    const auto [before, after] = rows_of(ranks, part);
    terms.push_back({"", before.colwise().mean(), after.colwise().mean()});
    terms.push_back({"", (before.array() - 0.5).square().colwise().mean(),
                     (after.array() - 0.5).square().colwise().mean()});
  }
  return terms;
}

}  // namespace

bool measure_model_tilt(Finding& finding, const TwoSamples& samples, Index most,
                        const std::function<const Transitions&(Index)>& grow) {
  const Layout& layout = samples.layout();
  std::vector<Index> rows;
  const auto sample = [&](Index total) {
    const Transitions& moved = grow(total);
    const Transitions ranks = samples.ranks(moved);
    if (rows.empty()) rows = drifting_rows(ranks, layout.parameters);
    return std::vector<Terms>{terms_of(moved, ranks, layout, rows)};
  };
  return measure_tilt(finding, most, sample, true);
}

}  // namespace bayescheck::judging

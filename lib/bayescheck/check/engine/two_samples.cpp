#include <bayescheck/check/engine/two_samples.hpp>
#include <bayescheck/core/dense.hpp>
#include <bayescheck/core/text.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace bayescheck::judging {
namespace {

constexpr Index reversal_reach = 16;

// The two rows whose product has the most different means in the two samples.
std::pair<Index, Index> most_different_pair(const Matrix& starts, const Matrix& ends) {
  constexpr Index block = 256;  // so that memory stays linear in the rows
  const Index d = starts.rows();
  const Matrix both = stacked(starts.transpose(), ends.transpose());
  std::pair<Index, Index> pair{0, 1};
  double widest = 0;
  for (Index first = 0; first < d; first += block) {
    Matrix rows = both.middleCols(first, std::min(block, d - first)).transpose();
    rows.rightCols(ends.cols()) *= -1;
    const Matrix gaps =
        product(rows, both.rightCols(d - first)).cwiseAbs().triangularView<Eigen::StrictlyUpper>();
    Index i = 0;
    Index j = 0;
    if (gaps.maxCoeff(&i, &j) > widest) {
      widest = gaps(i, j);
      pair = {first + i, first + j};
    }
  }
  return pair;
}

}  // namespace

TwoSamples::TwoSamples(Layout layout)
    : layout_(std::move(layout)), residuals_(layout_), features_(features_of(layout_)) {
  if (layout_.reported == 1) return;
  const Part first_two{layout_.names[0] + " and " + layout_.names[1], 0, 1};
  features_.push_back({Feature::pair, first_two, 1});
  features_.push_back({Feature::pair_of_sizes, first_two, 1});
}

void TwoSamples::set_pilot(Matrix pilot) {
  rounding_.clean({&pilot}, layout_.parameters);
  residuals_.fit(pilot, rounding_.share());
  rank_.emplace(residuals_.appended_to(pilot), rounding_.share());
}

Transitions TwoSamples::ranks(const Transitions& pairs) const {
  return {rank_.value()(pairs.starts), rank_.value()(pairs.ends)};
}

// A choice from earlier pairs alone leaves the bets exact.
void TwoSamples::choose_pairs() {
  if (layout_.reported <= 2 || kept_.starts.cols() < 2 * std::max<Index>(chosen_at_, 48)) return;
  chosen_at_ = kept_.starts.cols();
  auto [starts, ends] = ranks(kept_);
  for (Feature& feature : std::span(features_).last(2)) {
    for (Matrix* u : {&starts, &ends}) {
      if (feature.kind == Feature::pair_of_sizes) *u = u->cwiseAbs();
      *u = 2 * u->array() - 1;
    }
    const auto [i, j] = most_different_pair(starts, ends);
    feature = {feature.kind, {layout_.names[i] + " and " + layout_.names[j], i, 1}, j};
  }
}

Matrix TwoSamples::score(Transitions pairs) {
  if (rank_) choose_pairs();
  rounding_.clean({&pairs.starts, &pairs.ends}, layout_.parameters);
  if (!rank_ || kept_.starts.size() < numbers_kept) kept_.append(pairs);
  if (!rank_) {
    if (kept_.starts.cols() >= pilot_size) set_pilot(kept_.starts);
    return {};
  }
  const auto [starts, ends] =
      ranks({residuals_.appended_to(pairs.starts), residuals_.appended_to(pairs.ends)});
  movement_.add(pairs, {starts.topRows(layout_.reported), ends.topRows(layout_.reported)},
                rounding_.share());
  return values_of(features_, ends) - values_of(features_, starts);
}

void TwoSamples::set_effects(Scores& scores, bool in_jumps) const {
  for (Index i = 0; i < layout_.reported; ++i) {
    Sensitivity sensitivity = rank_.value().sensitivity(i);
    if (in_jumps) sensitivity.unit = std::min(movement_.mobility(i), 1.0);
    judging::set_effects(scores, layout_, i,
                         movement_.varies(i) ? std::optional(sensitivity) : std::nullopt);
  }
}

Finding TwoSamples::describe(const Evidence& evidence, const Transitions& pairs) const {
  return describe_difference(
      {residuals_.appended_to(pairs.starts), residuals_.appended_to(pairs.ends)}, layout_.reported,
      features_, evidence);
}

std::optional<Undecided> TwoSamples::wild_ends() const {
  for (Index i = 0; i < layout_.parameters; ++i) {
    const double lowest = kept_.starts.row(i).minCoeff();
    const double range = kept_.starts.row(i).maxCoeff() - lowest;
    const auto gaps = (kept_.ends.row(i).array() - lowest - range / 2).abs();
    const bool is_light =
        range < 5 * rank_.value().range(i) && rank_->sensitivity(i).to_variance > 0;
    if (!is_light || gaps.maxCoeff() <= 5 * range) continue;
    // Each one multiplies the wealth by 1.9.
    constexpr double enough = 50;
    const auto wild = static_cast<double>((gaps > 5 * range).count());
    const double needed = static_cast<double>(kept_.ends.cols()) * std::max(2.0, enough / wild);
    return Undecided{
        fmt::format("{} has {} outliers, up to {} from the middle of the others; about "
                    "{} draws would tell whether they are wrong",
                    layout_.names[i], wild, to_text(gaps.maxCoeff(), 2), rounded_up(needed)),
        needed};
  }
  return std::nullopt;
}

Scores reversal_scores(const Layout& layout) {
  Scores scores;
  for (Index i = 0; i < layout.parameters; ++i) {
    for (Index j = i; j < std::min(layout.parameters, i + reversal_reach); ++j) {
      scores.push_back({.name = "the asymmetry between start and end of " + layout.names[i] +
                                (i == j ? "" : " and " + layout.names[j]),
                        .tier = 3});
    }
  }
  return scores;
}

Matrix reversal_values(const Transitions& ranks) {
  const Eigen::ArrayXXd v = 2 * ranks.starts.array() - 1;
  const Eigen::ArrayXXd w = 2 * ranks.ends.array() - 1;
  const Index d = v.rows();
  Matrix values(d * std::min(d, reversal_reach), v.cols());
  Index k = 0;
  for (Index i = 0; i < d; ++i) {
    values.row(k++) = v.row(i) * w.row(i) * (w.row(i) - v.row(i)) / 2;
    for (Index j = i + 1; j < std::min(d, i + reversal_reach); ++j) {
      values.row(k++) = (v.row(i) * w.row(j) - w.row(i) * v.row(j)) / 2;
    }
  }
  return values.topRows(k);
}

}  // namespace bayescheck::judging

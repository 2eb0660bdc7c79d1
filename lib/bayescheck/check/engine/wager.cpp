#include <bayescheck/check/engine/wager.hpp>
#include <bayescheck/stats/detail/distributions.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace bayescheck::judging {
namespace {

constexpr double most_replicates = 1e9;

// To two digits.
std::string about(double count) {
  const double unit = std::pow(10, std::max(0.0, std::floor(std::log10(count)) - 1));
  return fmt::format("about {:.0f}", std::ceil(count / unit) * unit);
}

}  // namespace

std::vector<Part> lists_in(const Layout& layout) {
  std::vector<Part> lists = layout.parts;
  std::erase_if(lists, [](const Part& part) { return part.size == 1 || part.name.empty(); });
  return lists;
}

std::vector<Bet> bets_on(const Layout& layout, const std::vector<Part>& pools, bool pairs) {
  const Index rows = layout.rows();
  std::vector<Part> parts;
  for (Index i = 0; i < rows; ++i) parts.push_back({layout.names[i], i, 1});
  parts.insert(parts.end(), pools.begin(), pools.end());
  std::vector<Bet> bets;
  for (const Part& part : parts) {
    bets.insert(bets.end(), {{Bet::On::location, part}, {Bet::On::spread, part}});
  }
  const Index reach = !pairs ? 0 : rows <= 16 ? rows : std::max<Index>(1, 128 / rows);
  for (Index i = 0; i < rows; ++i) {
    for (Index j = i + 1; j < std::min(rows, i + reach + 1); ++j) {
      bets.push_back({Bet::On::pair, {layout.names[i] + " and " + layout.names[j], i, 1}, j});
    }
  }
  return bets;
}

Matrix features_of(const std::vector<Bet>& bets, const Matrix& ranks) {
  const Eigen::ArrayXXd v = 2 * ranks.transpose().array() - 1;
  Eigen::ArrayXXd features = Eigen::ArrayXXd::Zero(v.rows(), std::ssize(bets));
  for (Index k = 0; k < features.cols(); ++k) {
    const auto& [on, rows, other] = bets[k];
    const double share = 1 / static_cast<double>(rows.size);
    for (Index i = rows.first; i < rows.first + rows.size; ++i) {
      if (on == Bet::On::location) features.col(k) += share / 2 * (1 + v.col(i));
      if (on == Bet::On::spread) features.col(k) += share * v.col(i).square();
      if (on == Bet::On::pair) features.col(k) = (1 + v.col(i) * v.col(other)) / 2;
    }
  }
  return features.transpose();
}

void Wager::add(const Matrix& scores) {
  test_.add(scores.cwiseMax(-1).cwiseMin(1));  // which they leave only by rounding
  // The last point is always the present one, and the others are at least 1% apart.
  const std::size_t size = evidence_.size();
  if (size > 1 && evidence_[size - 1].x < 1.01 * evidence_[size - 2].x) evidence_.pop_back();
  evidence_.push_back(
      {static_cast<double>(test_.count()), test_.log_wealth() / std::numbers::ln10});
}

bool Wager::is_nearly_won() const {
  return test_.log_wealth() > std::log(std::max(100.0, 0.01 / level_));
}

std::vector<Index> Wager::suspects(const std::vector<Bet>& bets, const Layout& layout) const {
  std::vector<std::tuple<int, double, Index>> order;
  double furthest = 0;
  for (Index k = 0; k < std::ssize(bets); ++k) {
    const auto& [on, rows, other] = bets[k];
    const bool is_all =
        rows.size > 1 && rows.size == layout.parameters && rows.name != layout.parts[0].name;
    const bool is_summary = std::max(rows.first, other) >= layout.parameters;
    const int tier = (is_summary ? 4 : 0) + (on == Bet::On::pair ? 2 : 0) + (is_all ? 1 : 0);
    order.emplace_back(tier, -test_.excess(k), k);
    furthest = std::max(furthest, test_.excess(k));
  }
  std::ranges::sort(order);
  const double clear =
      std::min(furthest, normal_upper_quantile(1e-4 / static_cast<double>(bets.size())));
  std::vector<Index> found;
  for (const auto& [tier, shortfall, k] : order) {
    const auto same_rows = [&, k = k](Index j) { return bets[j].rows.name == bets[k].rows.name; };
    if (-shortfall >= clear && std::ranges::none_of(found, same_rows)) found.push_back(k);
  }
  return found;
}

std::optional<std::string> Wager::shortfall(const Error& error, double demanded,
                                            const char* units) const {
  const auto count = static_cast<double>(test_.count());
  if (is_nearly_won()) {
    const double growth = test_.log_wealth() / count;
    return fmt::format("{} {} point to a fault, at odds of {} to 1, but a failure needs {}. If "
                       "there is one, {} more would show it",
                       count, units, to_text(std::exp(test_.log_wealth()), 2),
                       to_text(1 / level_, 2), about(-std::log(level_) / growth - count));
  }
  if (error(count).second <= demanded) return std::nullopt;
  double needed = count;
  while (needed < most_replicates && error(needed).second > demanded) needed *= 1.05;
  return fmt::format("{} {} are too few to exclude an error of {} sd in the mean of {}; {}", count,
                     units, to_text(demanded, 2), error(needed / 1.05).first,
                     needed < most_replicates
                         ? about(needed - count) + " more " + units + " would settle it"
                         : "no number that could be had would settle it");
}

}  // namespace bayescheck::judging

#include <bayescheck/check/draws/detail.hpp>
#include <bayescheck/check/engine/layout.hpp>
#include <bayescheck/stats/detail/distributions.hpp>

#include <algorithm>

namespace bayescheck {
namespace {

constexpr Index most_lags = 256;  // as among walkers whose rows take turns

Eigen::ArrayXd centred_ranks(const Eigen::ArrayXd& values) {
  std::vector<double> sorted(values.begin(), values.end());
  std::ranges::sort(sorted);
  return values.unaryExpr([&](double x) {
    const auto [first, last] = std::ranges::equal_range(sorted, x);
    return static_cast<double>((first - sorted.begin()) - (sorted.end() - last));
  });
}

std::vector<std::size_t> sorted_hashes(const Matrix& draws) {
  std::vector<std::size_t> hashes;
  for (const auto& draw : draws.colwise()) hashes.push_back(judging::fingerprint(draw));
  std::ranges::sort(hashes);
  hashes.erase(std::ranges::unique(hashes).begin(), hashes.end());
  return hashes;
}

}  // namespace

std::optional<SerialDependence> find_serial_dependence(const Matrix& draws) {
  for (const auto& x : draws.rowwise()) {
    if (std::is_sorted(x.begin(), x.end()) != std::is_sorted(x.begin(), x.end(), std::greater())) {
      return std::nullopt;
    }
  }
  const Index n = std::min(draws.cols(), 2000 + 200'000 / draws.rows());
  const double limit = hoeffding_limit(1e-7 / most_lags / static_cast<double>(draws.rows()));
  for (Index i = 0; i < draws.rows(); ++i) {
    const Eigen::ArrayXd ranks = centred_ranks(draws.row(i).head(n));
    for (const Eigen::ArrayXd& x : {ranks, centred_ranks(ranks.abs())}) {
      for (Index lag = 1; lag <= std::min(most_lags, n / 4); ++lag) {
        const auto products = x.head(n - lag) * x.tail(n - lag);
        // Ties skew the products to the right, so a low sum is no evidence. An antithetic chain
        // still shows in the sizes.
        if (products.sum() > limit * products.matrix().norm()) return SerialDependence{i, lag};
      }
    }
  }
  return std::nullopt;
}

bool are_the_same_draws(const Matrix& a, const Matrix& b) {
  if (a.cols() > b.cols()) return are_the_same_draws(b, a);
  const std::vector<std::size_t> fewer = sorted_hashes(a);
  const std::vector<std::size_t> more = sorted_hashes(b);
  const bool hardly_repeat = 10 * std::ssize(more) >= 9 * b.cols();
  return a == b.leftCols(a.cols()) || (hardly_repeat && std::ranges::includes(more, fewer));
}

}  // namespace bayescheck

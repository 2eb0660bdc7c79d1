#include <bayescheck/core/require.hpp>
#include <bayescheck/transport/line_order.hpp>

#include <algorithm>
#include <bit>
#include <hwy/contrib/sort/vqsort.h>
#include <memory>
#include <numeric>
#include <sys/mman.h>

namespace bayescheck {
namespace {

// An unsigned integer in the same order as x.
std::uint64_t key_of(double x) {
  const auto bits = std::bit_cast<std::uint64_t>(x + 0.0);  // which turns −0 into 0
  return bits ^ (-(bits >> 63) | 1ULL << 63);
}

// The faults of small pages would take as long as the sort. Huge ones are only advice.
template <typename Item>
void reserve(std::vector<Item>& items, std::size_t count) {
  constexpr std::size_t huge_page = 2 << 20;
  items.reserve(count);
  void* start = items.data();
  std::size_t bytes = count * sizeof(Item);
  if (std::align(huge_page, huge_page, start, bytes) != nullptr) {
    madvise(start, bytes, MADV_HUGEPAGE);
  }
}

}  // namespace

// Single words sort three times as fast as pairs. So each holds an index below the leading bits of
// a position, and the few atoms that share those bits are put in order afterwards.
LineOrder::LineOrder(const DiscreteMeasure& measure) {
  Require("the monotone coupling").size("the dimension", measure.dimension(), 1);
  const double* const positions = measure.points().data();
  const auto index_bits = static_cast<int>(std::bit_width<std::uint64_t>(measure.size()));
  const std::uint64_t lowest = key_of(measure.points().minCoeff());
  const int cut =
      std::max(0, index_bits - std::countl_zero(key_of(measure.points().maxCoeff()) - lowest));
  reserve(indices, measure.size());
  for (Index i = 0; i < measure.size(); ++i) {
    if (measure.weights()[i] > 0) {
      indices.push_back((key_of(positions[i]) - lowest) >> cut << index_bits | i);
    }
  }
  static thread_local const hwy::Sorter sort;
  sort(indices.data(), indices.size(), hwy::SortAscending());

  for (auto first = indices.begin(), last = first; first != indices.end(); first = last) {
    const std::uint64_t leading = *first >> index_bits;
    for (; last != indices.end() && *last >> index_bits == leading; ++last) {
      *last ^= leading << index_bits;
    }
    if (last - first > 1) {
      std::ranges::stable_sort(first, last, {}, [&](Index i) { return positions[i]; });
    }
  }

  reserve(atoms, indices.size());
  atoms.resize(indices.size());
  std::ranges::transform(indices, atoms.begin(),
                         [&](Index i) { return Atom{positions[i], measure.given_weights()[i]}; });
  total = std::transform_reduce(atoms.begin(), atoms.end(), 0.0L, std::plus(),
                                [](const Atom& atom) -> long double { return atom.weight; });
}

}  // namespace bayescheck

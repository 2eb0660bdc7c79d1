#pragma once

// The steps of filter/kalman.cpp and filter/smoother.cpp, in any precision and with rounding errors
// on demand. A state is [A m], for x = m + A·z with z standard normal.

#include <bayescheck/check/oracles/detail/grid.hpp>
#include <bayescheck/core/random.hpp>

#include <numbers>

namespace bayescheck::reference {

/// output = matrix·x + noise·ξ, with ξ standard normal.
template <typename T>
struct Map {
  Grid<T> matrix, noise;
};

/// The z before a step is offset + back(the z after it).
template <typename T>
struct Link {
  Map<T> back;
  Grid<T> offset;
};

template <typename T>
class Recursion {
 public:
  /// A twin adds errors of its own. They depend on the seed alone.
  explicit Recursion(bool is_twin) : is_twin_(is_twin) {}
  void reseed(std::uint64_t seed) { random_ = Random(seed); }

  //  [√Q  FA  Fm]  turns into  [A'  0  Fm]   The lower rows are for the link.
  //  [ 0   I   0]              [M   N   0]
  void predict(Grid<T>& state, const Map<T>& dynamics, Link<T>* link) {
    const Index n = state.rows;
    stack(dynamics, state, link != nullptr ? n : 0);
    for (Index i = n; i < array_.rows; ++i) {
      array_(i, i) = 1;
      disturb(i, n, 2 * n, 1);
    }
    reflect_rows(array_, n, 2 * n);
    copy(n, n, Corner{array_}, Corner{state});
    copy(n, 1, Corner{array_, 0, 2 * n}, Corner{state, 0, n});
    if (link == nullptr) return;
    link->back.matrix.set_zero(n, n);
    link->back.noise.set_zero(n, n);
    link->offset.set_zero(n, 1);
    copy(n, n, Corner{array_, n, 0}, Corner{link->back.matrix});
    copy(n, n, Corner{array_, n, n}, Corner{link->back.noise});
  }

  /// Adds B·u to the mean.
  void steer(Grid<T>& state, const Matrix& b, const Eigen::Ref<const Vector>& u) {
    for (Index j = 0; j < b.cols(); ++j) {
      for (Index i = 0; i < b.rows(); ++i) {
        const T change = T(b(i, j)) * u[j];
        add(state(i, state.rows), change, abs(change));
      }
    }
  }

  //  [√R  HA  Hm]  turns into  [ √S   0 ]   Returns the log-likelihood, or NaN if S is singular.
  //  [ 0   A   m]              [K√S   A']
  //  [ 0   M   0]              [ G    M']
  long double update(Grid<T>& state, const Map<T>& observation, const Eigen::Ref<const Vector>& y,
                     Eigen::Ref<Vector> white, Link<T>* link) {
    white = y;
    seen_.clear();
    for (Index i = 0; i < y.size(); ++i) {
      if (!std::isnan(y[i])) seen_.push_back(i);
    }
    const Index k = std::ssize(seen_);
    const Index n = state.rows;
    if (k == 0) return 0;
    stack(k == y.size() ? observation : seen_part(observation), state, link != nullptr ? 2 * n : n);
    copy(n, n, Corner{state}, Corner{array_, k, k});
    if (link != nullptr) copy(n, n, Corner{link->back.matrix}, Corner{array_, k + n, k});
    for (Index i = 0; i < array_.rows - k; ++i) {
      disturb(k + i, k, k + n, i < n ? state_sizes_[i] : T(1));
    }
    reflect_rows(array_, k, k + n);

    long double log_likelihood = 0;
    white_.resize(k);
    for (Index i = 0; i < k; ++i) {
      if (!(array_(i, i) > error_ * row_sizes_[i])) return not_a_number;
      T innovation = y[seen_[i]] - array_(i, k + n);
      for (Index j = 0; j < i; ++j) innovation -= array_(i, j) * white_[j];
      white_[i] = innovation / array_(i, i);
      using Hardware = std::conditional_t<std::is_same_v<T, double>, double, long double>;
      const auto w = static_cast<Hardware>(white_[i]);
      white[seen_[i]] = static_cast<double>(w);
      log_likelihood -= w * w / 2 + std::log(static_cast<Hardware>(array_(i, i))) +
                        std::log(2 * std::numbers::pi) / 2;
    }
    for (Index i = 0; i < array_.rows - k; ++i) {
      T change = 0;
      T size = 0;
      for (Index j = 0; j < k; ++j) {
        change += array_(k + i, j) * white_[j];
        size += abs(array_(k + i, j) * white_[j]);
      }
      add(i < n ? state(i, n) : link->offset(i - n, 0), change, size);
    }
    copy(n, n, Corner{array_, k, k}, Corner{state});
    if (link != nullptr) copy(n, n, Corner{array_, k + n, k}, Corner{link->back.matrix});
    return log_likelihood;
  }

  /// Takes the law of z given all the data one step back.
  void step_back(Grid<T>& z, const Link<T>& link) {
    predict(z, link.back, nullptr);
    for (Index i = 0; i < z.rows; ++i) add(z(i, z.rows), link.offset(i, 0), abs(link.offset(i, 0)));
  }

  /// The law of m + A·z.
  Grid<T> smoothed(const Grid<T>& state, const Grid<T>& z) {
    const Index n = state.rows;
    stack({{n, n, {state.cells.begin(), state.cells.end() - n}}, {n, 0}}, z, 0);
    for (Index i = 0; i < n; ++i) array_(i, n) += state(i, n);
    return array_;
  }

 private:
  // Of either sign, and from ½ to 1 in size.
  static double draw(Random& random) {
    const auto u = static_cast<double>(static_cast<std::int64_t>(random.bits())) * 0x1p-64;
    return u + std::copysign(0.5, u);
  }

  void disturb(Index row, Index first, Index end, const T& size) {
    if (!is_twin_) return;
    const T amount = error_ * size;
    Random random = random_;  // a copy stays in registers
    for (Index j = first; j < end; ++j) array_(row, j) += amount * draw(random);
    random_ = random;
  }

  // The rounding of a sum is never more than the smaller term.
  void add(T& sum, const T& change, const T& size) {
    sum += change;
    if (is_twin_) sum += (error_ * size + std::min<T>(error_ * abs(sum), size)) * draw(random_);
  }

  // Begins the array with [noise, matrix·state]. Rounding changes each row by a share of its terms.
  void stack(const Map<T>& map, const Grid<T>& state, Index more_rows) {
    const auto& [matrix, noise] = map;
    const Index n = state.rows;
    array_.set_zero(matrix.rows + more_rows, noise.cols + n + 1);
    copy(noise.rows, noise.cols, Corner{noise}, Corner{array_});
    put_product(matrix, state, array_);
    state_sizes_.assign(n, 0);
    row_sizes_.assign(matrix.rows, 0);
    if (!is_twin_ && std::is_same_v<T, double>) return;
    for (Index j = 0; j < n; ++j) {
      for (Index i = 0; i < n; ++i) {
        state_sizes_[i] = std::max<T>(state_sizes_[i], abs(state(i, j)));
      }
    }
    for (Index i = 0; i < matrix.rows; ++i) {
      T size = 0;
      T mean_size = 0;
      Index roundings = -1;  // none if the row only copies a component
      for (Index j = 0; j < noise.cols; ++j) size += abs(noise(i, j));
      for (Index j = 0; j < n; ++j) {
        const T entry = abs(matrix(i, j));
        if (entry == 0) continue;
        size += entry * state_sizes_[j];
        mean_size += entry * abs(state(j, n));
        roundings += entry == 1 ? 1 : 2;
      }
      row_sizes_[i] = size;
      disturb(i, 0, std::min(i + 1, noise.cols), size);
      disturb(i, noise.cols, noise.cols + n, size);
      if (roundings > 0) disturb(i, noise.cols + n, array_.cols, mean_size);
    }
  }

  const Map<T>& seen_part(const Map<T>& whole) {
    const Index k = std::ssize(seen_);
    part_.matrix.set_zero(k, whole.matrix.cols);
    part_.noise.set_zero(k, whole.noise.cols);
    for (Index i = 0; i < k; ++i) {
      copy(1, whole.matrix.cols, Corner{whole.matrix, seen_[i]}, Corner{part_.matrix, i});
      copy(1, whole.noise.cols, Corner{whole.noise, seen_[i]}, Corner{part_.noise, i});
    }
    reflect_rows(part_.noise, k, whole.noise.cols);
    part_.noise.cols = k;
    return part_;
  }

  bool is_twin_;
  T error_ = 1000 * std::numeric_limits<T>::epsilon();
  Random random_{0};
  Grid<T> array_;
  Map<T> part_;
  std::vector<Index> seen_;
  std::vector<T> state_sizes_, row_sizes_, white_;
};

}  // namespace bayescheck::reference

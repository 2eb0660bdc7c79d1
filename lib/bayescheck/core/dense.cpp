#include <bayescheck/core/dense.hpp>
#include <bayescheck/core/tile.hpp>

#include <algorithm>
#include <mutex>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

// Fortran passes the length of each string after the other arguments.
extern "C" {
void dgemm_(const char*, const char*, const int*, const int*, const int*, const double*,
            const double*, const int*, const double*, const int*, const double*, double*,
            const int*, std::size_t, std::size_t);
void dgesdd_(const char*, const int*, const int*, double*, const int*, double*, double*, const int*,
             double*, const int*, double*, const int*, int*, int*, std::size_t);
void dsyev_(const char*, const char*, const int*, double*, const int*, double*, double*, const int*,
            int*, std::size_t, std::size_t);
// These are null under any other BLAS.
[[gnu::weak]] int openblas_get_parallel();
[[gnu::weak]] void openblas_set_num_threads(int);
}

namespace bayescheck {
namespace {

int narrow(Index size) {
  if (!std::in_range<int>(size)) throw std::length_error("a matrix has too many rows for LAPACK");
  return static_cast<int>(size);
}

// The serial OpenBLAS shares its buffers between callers, so there they take turns.
std::unique_lock<std::mutex> take_turn() {
  static std::mutex turn;
  return blas_is_thread_safe() ? std::unique_lock<std::mutex>() : std::unique_lock(turn);
}

// The first call only asks for the size of the workspace.
template <typename Routine>
void call_with_workspace(const std::string& name, const Routine& routine) {
  double wanted = 0;
  int size = -1;
  int status = 0;
  const auto turn = take_turn();
  routine(&wanted, &size, &status);
  Vector workspace(size = static_cast<int>(wanted));
  routine(workspace.data(), &size, &status);
  if (status != 0) {
    throw std::runtime_error(name + " failed with the status " + std::to_string(status));
  }
}

BAYESCHECK_VECTORIZE void multiply_small(const Eigen::Ref<const Matrix>& a,
                                         const Eigen::Ref<const Matrix>& b,
                                         Eigen::Ref<Matrix>& result) {
  in_tiles(0, a.rows(), [&](const auto zeros, Index row) {
    for (Index j = 0; j < b.cols(); ++j) {
      auto sums = zeros;
      for (Index k = 0; k < a.cols(); ++k) sums = sums + b(k, j) * sums.load(&a.coeffRef(row, k));
      sums.store(&result(row, j));
    }
  });
}

}  // namespace

bool blas_is_thread_safe() {
  return openblas_get_parallel == nullptr || openblas_get_parallel() != 0;
}

void confine_blas_to_calling_threads() {
  if (openblas_set_num_threads != nullptr) openblas_set_num_threads(1);
}

Matrix product(const Eigen::Ref<const Matrix>& a, const Eigen::Ref<const Matrix>& b) {
  Matrix result(a.rows(), b.cols());
  multiply(a, b, result);
  return result;
}

void multiply(const Eigen::Ref<const Matrix>& a, const Eigen::Ref<const Matrix>& b,
              Eigen::Ref<Matrix> result) {
  constexpr Index cost_of_a_call = 256;  // in multiplications
  if (a.cols() != b.rows()) throw std::invalid_argument("multiply: the inner sizes differ");
  if (a.size() * b.cols() < cost_of_a_call) return multiply_small(a, b, result);
  const auto [m, n, k] = std::array{narrow(a.rows()), narrow(b.cols()), narrow(a.cols())};
  const auto [stride_a, stride_b, stride] =
      std::array{narrow(a.outerStride()), narrow(b.outerStride()), narrow(result.outerStride())};
  const auto [one, zero] = std::array{1.0, 0.0};
  const auto turn = take_turn();
  dgemm_("N", "N", &m, &n, &k, &one, a.data(), &stride_a, b.data(), &stride_b, &zero, result.data(),
         &stride, 1, 1);
}

Svd thin_svd(Matrix a) {
  const int m = narrow(a.rows());
  const int n = narrow(a.cols());
  const int k = std::min(m, n);
  Svd svd{.u = Matrix(m, k), .values = Vector(k), .v = Matrix(k, n)};
  std::vector<int> integers(8 * static_cast<std::size_t>(k));
  if (k > 0) {
    call_with_workspace("dgesdd", [&](double* work, const int* size, int* status) {
      dgesdd_("S", &m, &n, a.data(), &m, svd.values.data(), svd.u.data(), &m, svd.v.data(), &k,
              work, size, integers.data(), status, 1);
    });
  }
  svd.v.transposeInPlace();
  return svd;
}

Eigensystem symmetric_eigensystem(Matrix a) {
  const int n = narrow(a.rows());
  Vector values(n);
  call_with_workspace("dsyev", [&](double* work, const int* size, int* status) {
    dsyev_("V", "L", &n, a.data(), &n, values.data(), work, size, status, 1, 1);
  });
  return {.values = std::move(values), .vectors = std::move(a)};
}

}  // namespace bayescheck

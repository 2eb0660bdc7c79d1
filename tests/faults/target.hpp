#pragma once

// What the zoo's samplers share. They take millions of steps, so a point needs no heap.

#include "zoo.hpp"
#include <bayescheck/core/random.hpp>

namespace bayescheck::zoo {

using Point = Eigen::Matrix<double, Eigen::Dynamic, 1, Eigen::DontAlign, 48, 1>;

/// A matrix as its entries that are not 0.
class Sparse {
 public:
  explicit Sparse(const Matrix& dense);
  Point operator*(const Point& x) const;

 private:
  Index rows_;
  std::vector<std::tuple<Index, Index, double>> entries_;
};

Point normals(Index size, Random& random);

struct Target {
  const SamplerProblem& problem;
  Point mean = problem.mean;
  Point y = problem.y;
  Sparse root{cholesky(problem.cov)};
  Sparse root_transposed{cholesky(problem.cov).transpose()};
  Sparse precision{inverse(problem.cov)};
  Sparse h{problem.H};
  Sparse h_transposed{problem.H.transpose()};
  Sparse noise_precision{inverse(problem.R)};
  double beta = problem.beta;
  double rho = std::sqrt(1 - square(beta));

  [[nodiscard]] bool contains(const Point& u) const;
  [[nodiscard]] Point residual(const Point& u) const;
  [[nodiscard]] double phi(const Point& u) const;  ///< infinite out of bounds
  [[nodiscard]] double prior_energy(const Point& u) const;
  [[nodiscard]] double energy(const Point& u) const { return phi(u) + prior_energy(u); }
  [[nodiscard]] Point pull_of_data(const Point& u) const;  ///< the gradient of −Φ
  [[nodiscard]] Point gradient(const Point& u) const;      ///< of the log posterior
  [[nodiscard]] Point xi(Random& random) const { return root * normals(mean.size(), random); }

  /// m + contraction·(u − m) + noise·ξ.
  [[nodiscard]] Point proposal(const Point& u, double contraction, double noise,
                               Random& random) const;
  [[nodiscard]] Point proposal(const Point& u, Random& random) const {
    return proposal(u, rho, beta, random);
  }
  [[nodiscard]] Point by_phi(const Point& u, const Point& v, Random& random) const;
  [[nodiscard]] Point by_energy(const Point& u, const Point& v, Random& random) const;
};

inline bool accepts(double log_ratio, Random& random) {
  return std::log(random.uniform()) < log_ratio;
}

using Step = std::function<Point(const Target&, const Point&, Random&)>;

/// Moves each start on its own.
Sampler chains(const Step& step);

/// How a sampler is checked.
struct Setting {
  SamplerDemands demands{};
  std::string with{};
  std::string skip{};
};

Specimen sampler_specimen(const char* name, Expected expected, const Truth& truth,
                          const Sampler& sampler, const Setting& setting = {});

}  // namespace bayescheck::zoo

#define CHAINS(result)                                        \
  chains([](const Target& t [[maybe_unused]], const Point& u, \
            Random& r [[maybe_unused]]) -> Point { return result; })

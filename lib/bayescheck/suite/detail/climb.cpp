#include <bayescheck/suite/detail/climb.hpp>

#include <algorithm>
#include <cmath>
#include <memory>
#include <new>
#include <nlopt.h>
#include <span>
#include <vector>

namespace bayescheck {
namespace {

// In units of the cube. tests/studies/searches.py measures what they achieve.
constexpr double first_step_of_models = 0.15;
constexpr double first_step_of_simplex = 0.25;
constexpr double last_step = 1e-3;

// BOBYQA needs two coordinates, and each of its steps costs the square of their number.
constexpr std::size_t most_for_models = 64;

struct Descent {
  const Height& height;
  CubePoint point;
  std::unique_ptr<nlopt_opt_s, decltype(&nlopt_destroy)> optimiser;
  double worst = 0;
};

// A quadratic cannot fit an infinity, nor heights of very different sizes.
double depth(unsigned size, const double* x, double* /*gradient*/, void* data) {
  Descent& descent = *static_cast<Descent*>(data);
  const bool is_lost =
      std::ranges::any_of(std::span(x, size), [](double u) { return std::isnan(u); });
  for (auto& [name, coordinate] : descent.point) coordinate = *x++;
  const std::optional<double> height = is_lost ? std::nullopt : descent.height(descent.point);
  if (!height) nlopt_force_stop(descent.optimiser.get());
  if (!height || *height < -1e300) return descent.worst + 1;
  const double value = -std::asinh(std::min(*height, 1e300));
  descent.worst = std::max(descent.worst, value);
  return value;
}

}  // namespace

void maximise_on_cube(const Height& height, const CubePoint& start, Method method) {
  std::vector<double> x;
  for (const auto& [name, coordinate] : start) x.push_back(coordinate);
  const bool by_models = method == Method::models && x.size() > 1 && x.size() <= most_for_models;
  Descent descent{
      height,
      start,
      {nlopt_create(by_models ? NLOPT_LN_BOBYQA : NLOPT_LN_SBPLX, x.size()), nlopt_destroy}};
  nlopt_opt optimiser = descent.optimiser.get();
  if (optimiser == nullptr) throw std::bad_alloc();
  nlopt_set_min_objective(optimiser, depth, &descent);
  nlopt_set_lower_bounds1(optimiser, 0);
  nlopt_set_upper_bounds1(optimiser, 1);
  nlopt_set_initial_step1(optimiser, by_models ? first_step_of_models : first_step_of_simplex);
  nlopt_set_xtol_abs1(optimiser, last_step);
  double lowest = 0;
  nlopt_optimize(optimiser, x.data(), &lowest);  // however it ends, `height` has seen every point
}

}  // namespace bayescheck

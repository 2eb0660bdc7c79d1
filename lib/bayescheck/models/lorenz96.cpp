#include <bayescheck/core/detail/require.hpp>
#include <bayescheck/models/lorenz96.hpp>

namespace bayescheck::lorenz96 {

Vector tendency(const Vector& x) {
  constexpr double forcing = 8;
  const Index n = x.size();
  Require("lorenz96").at_least("the size of x", static_cast<double>(n), 4);
  Eigen::ArrayXd ring(n + 3);
  ring << x.tail(2), x, x[0];
  return (ring.tail(n) - ring.head(n)) * ring.segment(1, n) - x.array() + forcing;
}

Vector step(const Vector& x, double dt) {
  const Vector k1 = tendency(x);
  const Vector k2 = tendency(x + dt / 2 * k1);
  const Vector k3 = tendency(x + dt / 2 * k2);
  const Vector k4 = tendency(x + dt * k3);
  return x + dt / 6 * (k1 + 2 * (k2 + k3) + k4);
}

Twin twin(std::size_t steps, Random& random) {
  constexpr Index size = 40;
  Vector start = random.normal(size);
  for (int i = 0; i < 500; ++i) start = step(start);
  const Gaussian unit = Gaussian::standard(size);
  const Gaussian none = Gaussian::from_factor(Vector::Zero(size), Matrix(size, 0));
  const Model dynamics([](const Vector& x) { return step(x); }, none);
  const Model observation([](const Vector& x) { return x; }, unit);
  return {.model = {unit.recentred(start), dynamics, observation},
          .truth = simulate({none.recentred(start), dynamics, observation}, steps, random)};
}

}  // namespace bayescheck::lorenz96

// Log-densities that disagree with their simulators, each beside its right twin.

#include "density.hpp"

namespace bayescheck::zoo {
namespace {

DensityModel schools_density(bool is_centred, double jacobian) {
  const Vector sigma{{15, 10, 16, 11, 9, 11, 10, 18}};
  return {[=](Random& r) -> JointDraw {
            const double mu = 5 * r.normal();
            const double tau = std::abs(5 * draw_cauchy(r));
            const Vector eta = r.normal(8);
            const Vector theta = mu + tau * eta.array();
            return {{{"mu", mu}, {"log_tau", std::log(tau)}, {"theta", is_centred ? theta : eta}},
                    {{"y", Vector(theta + sigma.cwiseProduct(r.normal(8)))}}};
          },
          [=](const Quantities& p, const Quantities& data) {
            const double mu = number_in(p, "mu");
            const double tau = std::exp(number_in(p, "log_tau"));
            const Vector own = values_in(p, "theta");
            const Vector theta = is_centred ? own : Vector(mu + tau * own.array());
            return -square(mu / 5) / 2 - std::log1p(square(tau / 5)) + jacobian * std::log(tau) +
                   (is_centred ? log_normal(own.array() - mu, tau) : log_normal(own, 1)) +
                   log_normal((values_in(data, "y") - theta).cwiseQuotient(sigma), 1);
          }};
}

// Three waiting times, with an exponential prior on their rate.
DensityModel waiting_times(double jacobians) {
  return {[](Random& r) -> JointDraw {
            const double rate = -std::log(r.uniform());
            const Vector y = Vector::NullaryExpr(3, [&] { return -std::log(r.uniform()) / rate; });
            return {{{"log_rate", std::log(rate)}}, {{"y", y}}};
          },
          [=](const Quantities& p, const Quantities& data) {
            const double u = number_in(p, "log_rate");
            return (3 + jacobians) * u - std::exp(u) * (1 + values_in(data, "y").sum());
          }};
}

// y = a[group] + β·x + σ·noise, in 6 groups of 4, where σ is half-normal.
struct GroupedRegression {
  double beta_sd = 1;
  double sigma_power = 1;
  Index first_group = 0;
  Index observations = 24;
  bool has_logprior = false;

  [[nodiscard]] double logprior(const Quantities& p) const {
    const double sigma = number_in(p, "sigma");
    return sigma > 0 ? log_normal(values_in(p, "a"), 1) +
                           log_normal(values_in(p, "beta"), beta_sd) - square(sigma) / 2
                     : -infinity;
  }

  static Vector means(const Quantities& p, Index first) {
    const Matrix& a = values_in(p, "a");
    const double beta = number_in(p, "beta");
    return Vector::NullaryExpr(24, [&](Index i) {
      return a((i / 4 + first) % 6) + beta * (static_cast<double>(i % 4) - 1.5) / 4;
    });
  }

  operator DensityModel() const {  // NOLINT(google-explicit-constructor)
    DensityModel model{
        [](Random& r) -> JointDraw {
          const Quantities p{
              {"a", r.normal(6)}, {"beta", r.normal()}, {"sigma", std::abs(r.normal())}};
          return {p, {{"y", Vector(means(p, 0) + number_in(p, "sigma") * r.normal(24))}}};
        },
        [*this](const Quantities& p, const Quantities& data) {
          const Vector misfit = values_in(data, "y") - means(p, first_group);
          return logprior(p) + log_normal(misfit.head(observations),
                                          std::pow(number_in(p, "sigma"), sigma_power));
        }};
    if (has_logprior) model.parts.logprior = std::bind_front(&GroupedRegression::logprior, *this);
    return model;
  }
};

// Five draws from ½N(μ₁, 1) + ½N(μ₂, 1), cut at 0.
DensityModel cut_mixture(bool is_normalised) {
  return {[](Random& r) -> JointDraw {
            const Vector mu = Vector{{0, 2}} + r.normal(2) / 2;
            Vector y = Vector::Zero(5);
            for (double& x : y) {
              while (x <= 0) x = mu[r.uniform() < 0.5 ? 0 : 1] + r.normal();
            }
            return {{{"mu", mu}}, {{"y", y}}};
          },
          [=](const Quantities& p, const Quantities& data) {
            const Eigen::Array2d mu = values_in(p, "mu");
            const double mass = std::erfc(-mu[0] / std::sqrt(2)) + std::erfc(-mu[1] / std::sqrt(2));
            double logp = log_normal(mu - Eigen::Array2d(0, 2), 0.5);
            for (const double y : values_in(data, "y").reshaped()) {
              logp += std::log((-(mu - y).square() / 2).exp().sum() / (is_normalised ? mass : 1));
            }
            return logp;
          }};
}

// Poisson(3) on 2…6, whose constant sums from `lowest`.
DensityModel cut_poisson(int lowest) {
  const auto mass = [](double k) { return std::pow(3, k) / std::tgamma(k + 1); };
  double total = 0;
  for (int k = lowest; k <= 6; ++k) total += mass(k);
  return {.simulate = [](Random& r) -> JointDraw {
            double k = 0;
            while (k < 2 || k > 6) k = draw_poisson(r, 3);
            return {{{"k", k}}};
          },
          .logp =
              [=](const Quantities& p, const Quantities& /*data*/) {
                const double k = number_in(p, "k");
                return k < 2 || k > 6 ? -infinity : std::log(mass(k) / total);
              },
          .is_normalised = true};
}

// The correlation r of LKJ(2) has the density ¾(1 − r²), as the median of three uniforms has.
DensityModel lkj_pair(double sign) {
  return {.simulate = [](Random& r) -> JointDraw {
            const Eigen::Array3d u(r.uniform(), r.uniform(), r.uniform());
            const double x = 2 * (u.sum() - u.minCoeff() - u.maxCoeff()) - 1;
            return {{{"R", Matrix{{1, x}, {x, 1}}}}};
          },
          .logp =
              [=](const Quantities& p, const Quantities& /*data*/) {
                const Matrix& r = values_in(p, "R");
                return r != r.transpose() ? not_a_number
                                          : std::log(1 - square(r(0, 1))) + sign * std::log(0.75);
              },
          .is_normalised = true};
}

DensityModel student_plane(bool shares_its_scale) {
  return {[=](Random& r) -> JointDraw {
            const double scale = std::sqrt(3) / r.normal(3).norm();
            const double other = shares_its_scale ? scale : std::sqrt(3) / r.normal(3).norm();
            return {{{"x", Vector{{scale * r.normal(), other * r.normal()}}}}};
          },
          [](const Quantities& p, const Quantities& /*data*/) {
            return -2.5 * std::log1p(values_in(p, "x").squaredNorm() / 3);
          }};
}

DensityModel correlated_pair(double correlation) {
  return {[](Random& r) -> JointDraw {
            const double x = r.normal();
            return {{{"x", x}, {"y", 0.15 * x + std::sqrt(1 - square(0.15)) * r.normal()}}};
          },
          [=](const Quantities& p, const Quantities& /*data*/) {
            const double x = number_in(p, "x");
            return -(square(x) +
                     square(number_in(p, "y") - correlation * x) / (1 - square(correlation))) /
                   2;
          }};
}

// Six counts with the mean e^η and the size 2, where η ~ N(1, ½²).
DensityModel negative_binomial(bool uses_each_count) {
  return {[](Random& r) -> JointDraw {
            const double eta = 1 + r.normal() / 2;
            const Vector y = Vector::NullaryExpr(6, [&] {
              return draw_poisson(r, -std::exp(eta) * std::log(r.uniform() * r.uniform()) / 2);
            });
            return {{{"eta", eta}}, {{"y", y}}};
          },
          [](const Quantities& p, const Quantities& data) {
            const double eta = number_in(p, "eta");
            const double sum = values_in(data, "y").sum();
            return -2 * square(eta - 1) + sum * eta - (sum + 12) * std::log(2 + std::exp(eta));
          },
          {.gradient = [=](const Quantities& p, const Quantities& data) -> Quantities {
            const double eta = number_in(p, "eta");
            const Matrix& y = values_in(data, "y");
            const double sum = uses_each_count ? y.sum() : 6 * y(0);
            return {{"eta", -4 * (eta - 1) + sum - (sum + 12) / (1 + 2 * std::exp(-eta))}};
          }}};
}

DensityModel distant_modes(double weight) {
  return {[](Random& r) -> JointDraw {
            const double mode = r.uniform() < 0.8 ? -5 : 5;
            return {{{"x", mode + r.normal() / 2}}};
          },
          [=](const Quantities& p, const Quantities& /*data*/) {
            const double x = number_in(p, "x");
            return std::log(weight * std::exp(-2 * square(x + 5)) +
                            (1 - weight) * std::exp(-2 * square(x - 5)));
          }};
}

// The likelihood has only τ².
DensityModel half_normal(bool has_bound) {
  return {[](Random& r) -> JointDraw {
            const double tau = std::abs(r.normal());
            return {{{"tau", tau}}, {{"y", Vector(std::hypot(1, tau) * r.normal(8))}}};
          },
          [=](const Quantities& p, const Quantities& data) {
            const double tau = number_in(p, "tau");
            if (has_bound && tau < 0) return -infinity;
            return -square(tau) / 2 + log_normal(values_in(data, "y"), std::hypot(1, tau));
          }};
}

}  // namespace

std::vector<Specimen> densities() {
  const auto wrong = [](const char* name, const Truth& truth, const DensityModel& model) {
    return on_density(name, Expected::fails, truth, model);
  };
  const Truth no_jacobian{"the Jacobian is missing", "", "log_tau", -1};
  const Truth wide{"", "exp(0.3", "beta^2", 0.375};
  return {
      valid_density("eight schools, centred", schools_density(true, 1)),
      costly(wrong("the centred form with no Jacobian", no_jacobian, schools_density(true, 0))),
      valid_density("eight schools, not centred", schools_density(false, 1)),
      wrong("the other form with no Jacobian", no_jacobian, schools_density(false, 0)),
      valid_density("three waiting times", waiting_times(1)),
      wrong("a Jacobian for each datum", {"", "·log_rate)", "log_rate", 2}, waiting_times(3)),
      valid_density("a regression in groups", GroupedRegression{.has_logprior = true}),
      costly(wrong("a prior twice too wide", wide, GroupedRegression{.beta_sd = 2})),
      wrong("the same, with `logprior`", wide,
            GroupedRegression{.beta_sd = 2, .has_logprior = true}),
      wrong("a variance for an sd", unnamed("does not agree"), GroupedRegression{.sigma_power = 2}),
      wrong("a group's index off by one", unnamed("the failure comes with the posterior"),
            GroupedRegression{.first_group = 1, .has_logprior = true}),
      on_density("the last observation left out", Expected::inconclusive,
                 unnamed("no change in y[24] changes"), GroupedRegression{.observations = 23}),
      valid_density("a mixture that is cut at 0", cut_mixture(true)),
      wrong("a truncation that is not normalised", unnamed("mu[1], it favours high"),
            cut_mixture(false)),
      valid_density("a Poisson law on 2 to 6", cut_poisson(2)),
      wrong("a constant without its lower end", unnamed("The mass is 1.4"), cut_poisson(3)),
      valid_density("a correlation matrix", lkj_pair(1)),
      wrong("a constant with the wrong sign", unnamed("The mass is 1.7"), lkj_pair(-1)),
      valid_density("Student's law in the plane", student_plane(true)),
      wrong("one scale for each component", unnamed("does not agree"), student_plane(false)),
      valid_density("a correlation of 0.15", correlated_pair(0.15)),
      wrong("that correlation left out", unnamed("x and y, it has the wrong dependence"),
            correlated_pair(0)),
      valid_density("a negative binomial with its gradient", negative_binomial(true)),
      wrong("a gradient that uses the first count for all", unnamed("the derivative in eta"),
            negative_binomial(false)),
      valid_density("two distant modes", distant_modes(0.8)),
      wrong("two modes with the wrong weights", unnamed("favours high values"), distant_modes(0.5)),
      valid_density("a half-normal prior", half_normal(true)),
      wrong("a half-normal prior without its bound", unnamed("mass at tau <"), half_normal(false))};
}

}  // namespace bayescheck::zoo

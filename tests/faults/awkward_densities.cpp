// Right log-densities that a careless test would fail.

#include "density.hpp"

#include <algorithm>

namespace bayescheck::zoo {
namespace {

// So many means, each observed once. It has its gradient.
DensityModel normal_means(Index count, double centre, double unit, double noise) {
  return {[=](Random& r) -> JointDraw {
            const Vector x = centre + unit * r.normal(count).array();
            return {{{"x", x}}, {{"y", Vector(x + noise * r.normal(count))}}};
          },
          [=](const Quantities& p, const Quantities& data) {
            const Matrix& x = values_in(p, "x");
            return log_normal(x.array() - centre, unit) +
                   log_normal(values_in(data, "y") - x, noise);
          },
          {.gradient = [=](const Quantities& p, const Quantities& data) -> Quantities {
            const Eigen::ArrayXd x = values_in(p, "x");
            const Eigen::ArrayXd y = values_in(data, "y");
            return {{"x", Vector((centre - x) / square(unit) + (y - x) / square(noise))}};
          }}};
}

DensityModel cauchy_location_and_scale() {
  return {[](Random& r) -> JointDraw {
            const double mu = draw_cauchy(r);
            const double sigma = std::abs(draw_cauchy(r));
            return {{{"mu", mu}, {"sigma", sigma}},
                    {{"y", Vector(mu + sigma * r.normal(5).array())}}};
          },
          [](const Quantities& p, const Quantities& data) {
            const double mu = number_in(p, "mu");
            const double sigma = number_in(p, "sigma");
            if (sigma <= 0) throw std::domain_error("sigma must be positive");
            return -std::log1p(square(mu)) - std::log1p(square(sigma)) +
                   log_normal(values_in(data, "y").array() - mu, sigma);
          }};
}

// A tenth of its draws round to 1, where the density is infinite.
DensityModel beta_in_floats() {
  return {.simulate = [](Random& r) -> JointDraw {
            return {{{"p", static_cast<float>(draw_beta(r, 0.1, 0.1))}}};
          },
          .logp =
              [](const Quantities& p, const Quantities& /*data*/) {
                const auto x = static_cast<float>(number_in(p, "p"));
                return -0.9F * (std::log(x) + std::log(1 - x)) - std::log(19.7146F);
              },
          .is_normalised = true};
}

// The labels index an array, and the counts have no term log y!.
DensityModel labelled_counts() {
  const std::vector<double> rates{1, 4, 30};
  const std::vector<double> weights{0.5, 0.3, 0.2};
  return {[=](Random& r) -> JointDraw {
            const Vector z = Vector::NullaryExpr(4, [&] {
              const double u = r.uniform();
              return u < 0.5 ? 0 : u < 0.8 ? 1 : 2;
            });
            const Vector y =
                z.unaryExpr([&](double k) { return draw_poisson(r, rates[std::lround(k)]); });
            return {{{"z", z}}, {{"y", y}}};
          },
          [=](const Quantities& p, const Quantities& data) {
            double logp = 0;
            for (Index i = 0; i < 4; ++i) {
              const long k = std::lround(values_in(p, "z")(i));
              logp += std::log(weights.at(k)) + values_in(data, "y")(i) * std::log(rates.at(k)) -
                      rates.at(k);
            }
            return logp;
          }};
}

// P(n ≥ k) = k^(−1/3).
DensityModel long_tailed_count() {
  return {.simulate = [](Random& r) -> JointDraw {
            return {{{"n", std::floor(std::pow(r.uniform(), -3))}}};
          },
          .logp =
              [](const Quantities& p, const Quantities& /*data*/) {
                const double n = number_in(p, "n");
                return -std::log(n) / 3 + std::log(-std::expm1(-std::log1p(1 / n) / 3));
              },
          .is_normalised = true};
}

DensityModel spike_and_slab(bool has_indicators) {
  return {[=](Random& r) -> JointDraw {
            const Vector b =
                Vector::NullaryExpr(3, [&] { return r.uniform() < 0.7 ? 0 : r.normal(); });
            JointDraw draw{{{"b", b}}, {{"y", Vector(b + r.normal(3))}}};
            if (has_indicators) draw.params.emplace_back("z", b.cwiseAbs().cwiseSign());
            return draw;
          },
          [=](const Quantities& p, const Quantities& data) {
            const Eigen::ArrayXd b = values_in(p, "b");
            const Eigen::ArrayXd z = has_indicators ? values_in(p, "z") : values_in(p, "b");
            if ((z == 0 && b != 0).any()) return -infinity;
            const double slab = std::log(0.3 / std::sqrt(2 * std::numbers::pi));
            return (z == 0).select(std::log(0.7), slab - b.square() / 2).sum() +
                   log_normal(values_in(data, "y") - b.matrix(), 1);
          }};
}

// Dirichlet(½, ½, ½, ½), whose constant is π².
DensityModel simplex() {
  return {.simulate = [](Random& r) -> JointDraw {
            return {{{"p", Vector(r.normal(4).normalized().cwiseAbs2())}}};
          },
          .logp =
              [](const Quantities& p, const Quantities& /*data*/) {
                const Matrix& x = values_in(p, "p");
                if (std::abs(x.sum() - 1) > 1e-12) throw std::domain_error("p is no simplex");
                return -x.array().log().sum() / 2 - 2 * std::log(std::numbers::pi);
              },
          .is_normalised = true};
}

// The correlations of five normal draws in three dimensions, which are LKJ(1.5).
DensityModel correlations() {
  return {[](Random& r) -> JointDraw {
            const Matrix rows = r.normal(3, 5).rowwise().normalized();
            return {{{"R", times(rows, rows.transpose())}}};
          },
          [](const Quantities& p, const Quantities& /*data*/) {
            return cholesky(values_in(p, "R")).diagonal().array().log().sum();
          }};
}

DensityModel ordered_pair() {
  return {[](Random& r) -> JointDraw {
            Vector x = r.normal(2);
            std::sort(x.begin(), x.end());
            return {{{"x", x}}, {{"y", Vector(x + r.normal(2))}}};
          },
          [](const Quantities& p, const Quantities& data) {
            const Matrix& x = values_in(p, "x");
            return x(0) > x(1) ? -infinity
                               : log_normal(x, 1) + log_normal(values_in(data, "y") - x, 1);
          }};
}

// A uniform parameter, which bounds the data, and a Laplace one, whose gradient has kinks.
DensityModel edges_and_kinks() {
  return {[](Random& r) -> JointDraw {
            const double top = 1 + r.uniform();
            const double x = std::log(r.uniform()) - std::log(r.uniform());
            return {{{"top", top}, {"x", x}}, {{"y", top * r.uniform()}}};
          },
          [](const Quantities& p, const Quantities& data) {
            const double top = number_in(p, "top");
            if (top < std::max(1.0, number_in(data, "y")) || top > 2) return not_a_number;
            return -std::log(top) - std::abs(number_in(p, "x"));
          },
          {.gradient = [](const Quantities& p, const Quantities& /*data*/) -> Quantities {
            return {{"top", -1 / number_in(p, "top")}, {"x", std::copysign(1, -number_in(p, "x"))}};
          }}};
}

}  // namespace

std::vector<Specimen> awkward_densities() {
  return {
      valid_density("Cauchy priors, and an exception past a bound", cauchy_location_and_scale()),
      valid_density("units of 1e9", normal_means(2, 0, 1e9, 1e9)),
      valid_density("units of 1e-9", normal_means(2, 0, 1e-9, 1e-9)),
      valid_density("a mean of a billion sds", normal_means(2, 1e9, 1, 1)),
      valid_density("a posterior a million times narrower", normal_means(2, 0, 1, 1e-6)),
      valid_density("floats that round onto a boundary", beta_in_floats()),
      valid_density("labels, and no terms in the data alone", labelled_counts()),
      valid_density("a long-tailed count", long_tailed_count()),
      valid_density("a spike and slab", spike_and_slab(false)),
      valid_density("the same, with its indicators", spike_and_slab(true)),
      valid_density("a simplex", simplex()),
      valid_density("three correlations", correlations()),
      valid_density("an ordered pair", ordered_pair()),
      valid_density("kinks, and NaN past an edge", edges_and_kinks()),
      costly(valid_density("200 parameters", normal_means(200, 0, 1, 1)))};
}

}  // namespace bayescheck::zoo

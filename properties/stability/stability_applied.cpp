// The Lipschitz bound for the likelihoods and priors to which the paper applies it.

#include "properties/stability/lipschitz.hpp"
#include <bayescheck/measure/approximation.hpp>
#include <bayescheck/measure/divergences.hpp>
#include <bayescheck/models/hypotheses.hpp>
#include <bayescheck/stability/oscillation.hpp>

namespace bayescheck {
namespace {

PROPERTY(
    Stability, LaplaceOscillation,
    .statement =
        "The potential |y − x|/b of Laplace noise is unbounded, yet it varies by at most D/b under "
        "a prior on an interval of width D. So the Lipschitz bound holds on every such interval.",
    .source = "Cao, arXiv:2609.07197, §5.2") {
  const auto laplace = [](double y, double b) {
    return [=](const Vector& x) { return std::abs(y - x[0]) / b; };
  };
  expect_equal("1/oscillation under a Gaussian prior",
               1 / oscillation(Density::normal(0, 1), laplace(0, 1)), 0);
  for_all({.random = 50, .search = 200}, [&] {
    const double p = draw("p", gen::real(1.1, 4));
    const double b = draw("b", gen::log_uniform(0.5, 100));
    const double width = draw("D", gen::log_uniform(0.1, 3));
    const double start = draw("start", gen::real(-50, 50));
    const double y = start + width * draw("(y − start)/D", gen::real(-2, 3));
    const double h = draw("h", gen::log_uniform(1e-3, 10));
    const Density mu = Density::uniform(start, start + width);
    const Density nu = Density::uniform(start + h, start + h + width);
    const double exact =
        std::min(width, std::max(std::abs(y - start), std::abs(y - start - width))) / b;
    expect_close("oscillation", oscillation(mu, laplace(y, b)), exact, absolute(1e-12 / b));

    expect_lipschitz_bound("W' for uniform priors",
                           distances<LineMeasure>({mu, nu, laplace(y, b)}, p), {1 / b, width / b},
                           uniform_poincare_bound(width), p);
  });

  for_all({.random = 30, .search = 400}, [&] {
    const Mixture mu = draw_bumps();
    const Mixture nu = draw_nearby(mu);
    const double b = draw("b", gen::log_uniform(1, 100));
    const Potential phi = laplace(draw("y", gen::real(-3, 3)), b);
    expect_lipschitz_bound("W' for two bumps on [−2, 2]", {cut_off(mu), cut_off(nu), phi},
                           {1 / b, 4 / b});
  });
}

// z ↦ shift + slope·(z + bend·sin z)
struct Bend {
  double shift, slope, bend;

  double operator()(double z) const { return shift + slope * (z + bend * std::sin(z)); }
  [[nodiscard]] double lipschitz() const { return slope * (1 + std::abs(bend)); }
  [[nodiscard]] Density law(const Density& base) const {
    return pushforward(base, *this, [*this](double z) { return slope * (1 + bend * std::cos(z)); });
  }
};

// z ↦ shift + slope·|z − crease|
struct Fold {
  double shift, slope, crease;

  double operator()(double z) const { return shift + slope * std::abs(z - crease); }
  [[nodiscard]] LineMeasure law(const Density& base) const {
    const auto both_sides = [base, c = crease](double r) {
      return log_sum(base.log_pdf(c - r), base.log_pdf(c + r));
    };
    return {Density(both_sides, {0, std::abs(2 - std::abs(crease)), 2 + std::abs(crease)}),
            scalar(shift), scalar(slope)};
  }
};

// ‖T − S‖ in Lᵖ(λ), from the distance between T(z) and S(z).
double map_distance(const Density& base, const RealFunction& gap, double p,
                    const std::vector<double>& kinks = {}) {
  const auto cost = [&](double z) { return std::pow(std::abs(gap(z)), p); };
  const QuadratureOptions accuracy{.relative_tolerance = 1e-11,
                                   .absolute_tolerance = std::pow(1e-13, p)};
  return std::pow(base.expectation(cost, accuracy, kinks), 1 / p);
}

void check_increasing_maps(const Density& base, double p, double poincare) {
  const auto draw_map = [](const std::string& name) {
    return Bend{draw(name + ": shift", gen::real(-1, 1)),
                draw(name + ": slope", gen::log_uniform(0.5, 2)),
                draw(name + ": bend", gen::real(-0.5, 0.5))};
  };
  const Bend t = draw_map("T");
  const Bend s = draw_map("S");
  const Wave phi = draw_wave();
  const Density mu = t.law(base);
  expect_at_most("C(μ)", poincare_constant(mu), t.lipschitz() * poincare_constant(base),
                 relative(1e-9));
  const double norm = map_distance(base, [&](double z) { return t(z) - s(z); }, p);
  const Distances w = distances<LineMeasure>({mu, s.law(base), phi}, p);
  expect_close("W against ‖T − S‖, as both maps increase", w.prior, norm, quadrature_error);
  expect_lipschitz_bound("W' for increasing maps", {norm, w.posterior}, phi.bounds(),
                         std::max(t.lipschitz(), s.lipschitz()) * poincare, p);
}

void check_folding_maps() {
  const Density base = cut_off(draw_bumps());
  const Fold t{0, draw("T: slope", gen::log_uniform(0.5, 2)), draw("T: crease", gen::real(-2, 2))};
  const double h = draw("h", gen::log_uniform(1e-3, 0.3));
  const Vector v = h * draw("(S − T)/h", gen::vector(3, gen::real(-1, 1)));
  const Fold s{v[0], t.slope + v[1], t.crease + v[2]};
  const Wave phi = draw_wave();
  const LineMeasure mu = t.law(base);
  const double poincare = poincare_constant(base);
  expect_at_most("C(μ) for a fold", poincare_constant(mu), t.slope * poincare, relative(1e-9));
  const double norm =
      map_distance(base, [&](double z) { return t(z) - s(z); }, 2, {t.crease, s.crease});
  const Distances w = distances<LineMeasure>({mu, s.law(base), phi}, 2);
  expect_at_most("W against ‖T − S‖ for folds", w.prior, norm, quadrature_error);
  expect_lipschitz_bound("W' for folds", {norm, w.posterior}, phi.bounds(),
                         std::max(t.slope, s.slope) * poincare, 2);
}

// T(z) = (z, 0), and S(z) = T(z) + V·(1, sin z), whose slope is at most 1 + ‖V₂‖.
void check_maps_into_the_plane(const Density& base) {
  const double h = draw("h", gen::log_uniform(1e-3, 0.5));
  const Matrix v = h * draw("V/h", gen::matrix(2, 2, gen::real(-1, 1)));
  const auto change = [=](double z) -> Vector { return v.col(0) + std::sin(z) * v.col(1); };
  const Wave phi = draw_plane_wave(h);
  const LineMeasure mu(base, Vector::Zero(2), Vector{{1, 0}});
  const CurveMeasure nu{base, [&](double z) -> Vector { return mu.point(z) + change(z); }};
  const Distances w{
      map_distance(
          base, [&](double z) { return change(z).norm(); }, 2),
      wasserstein(bayes_update(mu, phi).posterior, bayes_update(nu, phi).posterior, 2)};
  expect_lipschitz_bound("W' for maps into the plane", w, phi.bounds(),
                         (1 + v.col(1).norm()) * poincare_constant(base), 2);
}

PROPERTY(
    Stability, Pushforward,
    .statement =
        "If two maps T and S generate priors from one law λ, the first has a "
        "Poincaré constant of at most Lip(T) times that of λ. Their posteriors are "
        "within C_stab·‖T − S‖, in the norm of Lᵖ(λ). The maps may fold, or raise the dimension.",
    .source = "Cao, arXiv:2609.07197, §5.3") {
  const Density uniform = Density::uniform(-2, 2);
  const Density normal = Density::normal(0, 1);
  for_all({.random = 30, .search = 100}, [&] {
    check_increasing_maps(uniform, draw("p", gen::real(1.1, 4)), uniform_poincare_bound(4));
  });
  for_all({.random = 3, .search = 15}, [&] { check_increasing_maps(normal, 2, 1); });
  for_all({.random = 30, .search = 400}, check_folding_maps);
  for_all({.random = 30, .search = 200}, [&] { check_maps_into_the_plane(uniform); });
}

// The prior lies on the first axis, and G = tanh(Ax) may be steep across it.
void check_gaussians_on_lines(const Density& z) {
  const auto point = gen::vector(2, gen::real(-2, 2));
  const Vector steepness{{1, draw("the factor on x₂", gen::log_uniform(1, 30))}};
  const Matrix a = draw("A", gen::matrix(2, 2, gen::real(-1, 1))) * steepness.asDiagonal();
  const Gaussian noise(draw("y", point), draw("Γ", gen::covariance(2, gen::log_uniform(1, 10))));
  const Matrix white = noise.recentred(Vector::Zero(2)).whiten(Matrix::Identity(2, 2));
  const Potential phi = [&](const Vector& x) {
    const Eigen::Vector2d misfit = Eigen::Vector2d(a.lazyProduct(x).array().tanh()) - noise.mean();
    return white.lazyProduct(misfit).squaredNorm() / 2;
  };
  // A convex function of G is largest at a corner of [−1, 1]².
  const PotentialBounds given = gaussian_noise_bounds(
      noise.whiten(Matrix{{1, 1, -1, -1}, {1, -1, 1, -1}}).colwise().norm().maxCoeff(),
      white.norm() * a.norm());
  const LineMeasure mu(z, draw("μ's mean", point).cwiseQuotient(steepness),
                       Vector{{draw("μ's sd", gen::real(0, 2)), 0}});
  const double h = draw("h", gen::log_uniform(1e-3, 1)) / steepness[1];
  const Vector mean = mu.origin() + h * draw("the change in its mean", point);
  const LineMeasure nu(z, mean, mu.direction() + h * draw("the change in its direction", point));
  for (const double t : each("z", {-30, -1, 0, 1, 30})) {
    const Vector x = mu.point(t);
    expect_at_most("Φ against M", phi(x), given.oscillation, relative(1e-14));
    expect_at_most("the change in Φ against K", std::abs(phi(nu.point(t)) - phi(x)),
                   given.lipschitz * (nu.point(t) - x).norm(), absolute(1e-14));
  }
  expect_lipschitz_bound("W' for rank one", distances<LineMeasure>({mu, nu, phi}, 2), given,
                         std::max(mu.direction().norm(), nu.direction().norm()), 2);
}

// Each coordinate is observed by a sensor that reads 1 within ±width, and soon 0 outside. So the
// posteriors are products, whose squared distances add.
void check_gaussians_of_full_rank() {
  const double h = draw("h", gen::log_uniform(1e-3, 0.5));
  Distances squares{0, 0};
  double residual = 0;
  double steepest = 0;
  double poincare = 0;
  for (const int j : {1, 2}) {
    const double width = draw("width", gen::real(0.5, 2.5));
    const double k = draw("steepness", gen::log_uniform(0.3, 10));
    const double y = draw("y", gen::real(0, 1));
    const double sigma = draw("σ", j == 1 ? gen::log_uniform(0.25, 3) : gen::log_uniform(1, 30));
    const Potential phi = [=](const Vector& x) {
      const double reading = (std::tanh(k * (x[0] + width)) - std::tanh(k * (x[0] - width))) / 2;
      return square((y - reading) / sigma) / 2;
    };
    const double mean = draw("mean", gen::real(-1, 1));
    const double sd = draw("sd", gen::real(0.5, 1.5));
    const Vector v = h * draw("their changes/h", gen::vector(2, gen::real(-0.5, 0.5)));
    const Distances w = distances<LineMeasure>(
        {Density::normal(mean, sd), Density::normal(mean + v[0], sd + v[1]), phi}, 2);
    squares = {squares.prior + square(w.prior), squares.posterior + square(w.posterior)};
    residual = std::hypot(residual, std::max(y, 1 - y) / sigma);
    steepest = std::max(steepest, k / 2 / sigma);
    poincare = std::max({poincare, sd, sd + v[1]});
  }
  expect_lipschitz_bound("W' for full rank",
                         {std::sqrt(squares.prior), std::sqrt(squares.posterior)},
                         gaussian_noise_bounds(residual, steepest), poincare, 2);
}

PROPERTY(
    Stability, GaussianNoise,
    .statement =
        "A bounded Lipschitz forward map with Gaussian noise gives a bounded Lipschitz potential, "
        "so the Lipschitz bound holds between Gaussian priors of any mean and bounded covariance.",
    .source = "Cao, arXiv:2609.07197, §5.4") {
  const Density z = Density::normal(0, 1);
  for_all({.random = 40, .search = 100}, [&] { check_gaussians_on_lines(z); });
  for_all({.random = 15, .search = 80}, check_gaussians_of_full_rank);
}

PROPERTY(Stability, SingularGaussians,
         .statement =
             "The Lipschitz bound holds for a Gaussian prior on a line that is turned or "
             "shifted sideways, although its total variation distance from the first stays 1.",
         .source = "Cao, arXiv:2609.07197, §5.4") {
  const Density z = Density::normal(0, 1);
  const auto gaussian = [](const LineMeasure& line) {
    return Gaussian::from_factor(line.origin(), line.direction());
  };
  const LineMeasure axis(z, Vector::Zero(2), Vector{{1, 0}});
  for_all({.random = 20, .search = 100}, [&] {
    const double h = draw("h", gen::log_uniform(1e-4, 1));
    const Wave phi = draw_plane_wave(h);
    const LineMeasure turned(z, Vector::Zero(2), Vector{{std::cos(h), std::sin(h)}});
    const LineMeasure shifted(z, Vector{{0, h}}, axis.direction());
    const Distances turn = expect_lipschitz_bound("W', turned", {axis, turned, phi}, phi.bounds());
    const Distances shift =
        expect_lipschitz_bound("W', shifted", {axis, shifted, phi}, phi.bounds());
    expect_close("W, turned", turn.prior, 2 * std::sin(h / 2), quadrature_error);
    expect_close("W, shifted", shift.prior, h, quadrature_error);
    for (const LineMeasure& nu : {turned, shifted}) {
      expect_equal("total variation distance", total_variation(gaussian(axis), gaussian(nu)), 1);
    }
    const LineMeasure stretched(z, Vector::Zero(2), (1 + h) * axis.direction());
    expect_close("control: the Hellinger distance of a stretch along the line",
                 hellinger(gaussian(axis), gaussian(stretched)),
                 std::sqrt(1 - std::sqrt(2 * (1 + h) / (1 + square(1 + h)))), absolute(1e-11));
  });
}

PROPERTY(Stability, ApproximatePriors,
         .statement = "The posterior error obeys the Lipschitz bound, and vanishes in proportion "
                      "to the prior's, for an estimated hyperparameter, a perturbed generating map "
                      "and a truncated Karhunen–Loève expansion.",
         .source = "Cao, arXiv:2609.07197, §1", .golden = {"truncated_expansion.json"}) {
  const Wave phi{.a = 0.5, .omega = scalar(1)};
  const Wave valley{.a = 0.1, .omega = scalar(1.5), .phase = 1.5};
  const Density normal = Density::normal(0, 1);
  const Density uniform = Density::uniform(-2, 2);
  Curve estimated;
  Curve generated;
  for (const double h : each("h", powers_of_ten(-6, -2))) {
    const Distances scale = expect_lipschitz_bound(
        "W' for an sd that is off by h", {normal, Density::normal(0, 1 + h), phi}, phi.bounds());
    const Distances map = expect_lipschitz_bound(
        "W' for a map bent by h", {uniform, Bend{0, 1, h}.law(uniform), phi}, phi.bounds());
    const Density bumps = two_bumps(0.4);
    expect_lipschitz_bound("W' for two bumps that are off by h",
                           {bumps, LineMeasure(bumps, scalar(h), scalar(1)), valley},
                           valley.bounds());
    estimated.push_back({scale.prior, scale.posterior});
    generated.push_back({map.prior, map.posterior});
  }
  expect_slope("slope for the hyperparameter", estimated, 1);
  expect_slope("slope for the generating map", generated, 1);

  // Mode j has the variance 4⁻ʲ and Φⱼ = 2⁻ʲ·sin(xⱼ + 1), so M = 2, K² = 1/3 and C = 1/2. Prior and
  // posterior are products, so squared distances add over the modes that the cut sets to 0.
  constexpr int modes = 20;
  Vector prior_squares(modes);
  Vector posterior_squares(modes);
  for (int j = 1; j <= modes; ++j) {
    const auto mode = [&](double sd) { return LineMeasure(normal, scalar(0), scalar(sd)); };
    const Distances w =
        distances<LineMeasure>({mode(std::exp2(-j)), mode(0), Wave{std::exp2(-j), scalar(1)}}, 2);
    prior_squares[j - 1] = square(w.prior);
    posterior_squares[j - 1] = square(w.posterior);
  }
  Curve truncated;
  for (const GoldenRow& row : golden_rows("truncated_expansion.json")) {
    const auto cut = modes - static_cast<Index>(row["k"]);
    const Point w{std::sqrt(prior_squares.tail(cut).sum()),
                  std::sqrt(posterior_squares.tail(cut).sum())};
    expect_golden("prior_distance", row, w.x);
    expect_golden("posterior_distance", row, w.y);
    expect_at_most("W' for a cut at mode k", w.y,
                   std::exp(log_stability_constant({std::sqrt(1.0 / 3), 2}, 0.5, 2)) * w.x);
    truncated.push_back(w);
  }
  expect_slope("slope for the truncation", restrict_to(truncated, 0, 0.1), 1);
  record({.title = "Three ways to approximate a prior",
          .x = {"prior distance W"},
          .y = {"posterior distance W'"},
          .series = {{"hyperparameter", estimated},
                     {"generating map", generated},
                     {"truncation", truncated}}});
}

}  // namespace
}  // namespace bayescheck

#include "properties/sources.hpp"
#include "properties/subjects.hpp"
#include <bayescheck/check/judges.hpp>
#include <bayescheck/check/oracles/certificate.hpp>
#include <bayescheck/suite/claim.hpp>
#include <bayescheck/transport/quantile_coupling.hpp>
#include <bayescheck/transport/wasserstein.hpp>

#include <cmath>

namespace bayescheck {
namespace {

constexpr const char* textbook = "Villani, Optimal Transport: Old and New, chapters 5 and 6";
constexpr Tolerance certified = relative(2 * transport_gap);

DiscreteMeasure moved(const DiscreteMeasure& measure, const Matrix& points) {
  return {points, measure.given_weights()};
}

// Each atom becomes two halves, and their order is reversed.
DiscreteMeasure split_and_reversed(const DiscreteMeasure& measure) {
  return {measure.points().replicate(1, 2).rowwise().reverse(),
          measure.given_weights().replicate(2, 1).reverse()};
}

// Small whole numbers, which make duplicate points, zero weights and ties.
rc::Gen<double> whole(Index lowest, Index highest) {
  return rc::gen::cast<double>(gen::integer(lowest, highest));
}

PROPERTY(Transport, IsAMetric,
         .statement =
             "The Wasserstein distance W_p is a metric that grows with p, measures a shift by its "
             "length, scales with the points, and ignores the order and splitting of atoms.",
         .source = textbook) {
  for_all(300, [] {
    const Index d = draw("dimension", gen::integer(1, 3));
    const double p = draw("p", gen::real(1, 4));
    const auto a = draw("a", gen::measure(d, 8));
    const auto b = draw("b", gen::measure(d, 8));
    const auto c = draw("c", gen::measure(d, 8));
    const Vector s = draw("s", gen::vector(d, gen::real(-2, 2)));
    const double scale = draw("scale", gen::log_uniform(1e-12, 1e12));
    const double w = wasserstein(a, b, p);
    const Tolerance tolerance = certified + absolute(1e-14);  // a moved point is rounded

    expect_equal("W(a, a)", wasserstein(a, a, p), 0);
    expect_close("W(b, a)", wasserstein(b, a, p), w, certified);
    expect_at_most("triangle inequality", w, wasserstein(a, c, p) + wasserstein(c, b, p),
                   certified);
    expect_at_most("W_p against W_(p+1)", w, wasserstein(a, b, p + 1), certified);
    expect_close("shift by s", wasserstein(a, moved(a, a.points().colwise() + s), p), s.norm(),
                 tolerance);
    expect_close("scaled points",
                 wasserstein(moved(a, scale * a.points()), moved(b, scale * b.points()), p) / scale,
                 w, tolerance);
    expect_close("split and reordered atoms", wasserstein(split_and_reversed(a), b, p), w,
                 tolerance);
  });
}

void expect_certified(const std::string& label, const DiscreteMeasure& a, const DiscreteMeasure& b,
                      double p) {
  const Transport transport = optimal_transport(a, b, {.p = p});
  expect_at_most(label + ": error of the certificate over all pairs",
                 certificate_error(transport, a, b, {.p = p}), transport_gap);
  expect_at_most(label + ": error of the marginals", marginal_error(transport.plan, a, b), 1e-14);
}

PROPERTY(Transport, SolversAgree,
         .statement = "The line solver, the general solver and enumeration give one Wasserstein "
                      "distance. The Gaussian formula agrees with quadrature, and each solution's "
                      "certificate holds over all pairs of points.",
         .source = textbook, .golden = {"transport_gaussian.json"}) {
  for_all(200, [] {
    const double p = draw("p", gen::real(1, 4));
    const auto a = draw("a", gen::measure(1, 40));
    const auto b = draw("b", gen::measure(1, 40));
    expect_close("general solver against the line solver",
                 optimal_transport(a, b, {.p = p}).distance, wasserstein(a, b, p), certified);
  });

  for_all(50, [] {
    // Points that differ only in their last bits, beside one that is far away.
    const auto crowded = [](const DiscreteMeasure& offsets) {
      Matrix points = 1 + epsilon * offsets.points().array();
      points(0, 0) = -1;
      return DiscreteMeasure(points);
    };
    const auto a = crowded(draw("a", gen::measure(1, 40, whole(0, 8))));
    const auto b = moved(a, a.points().reverse());
    expect_equal("the same points in the reverse order", wasserstein(a, b, 2), 0);
  });

  for_all(200, [] {
    const Index d = draw("dimension", gen::integer(1, 3));
    const Index n = draw("points", gen::integer(1, 6));
    const double p = draw("p", gen::real(1, 4));
    const Matrix a = draw("a", gen::matrix(d, n, gen::real(-2, 2)));
    const Matrix b = draw("b", gen::matrix(d, n, gen::real(-2, 2)));
    expect_close("against enumeration", wasserstein(DiscreteMeasure(a), DiscreteMeasure(b), p),
                 distance_by_enumeration(a, b, p), certified);
  });

  for_all(40, [] {
    const Index d = draw("dimension", gen::integer(1, 5));
    const double p = draw("p", gen::real(1, 4));
    const auto check = [&](const std::string& label, const auto& generator) {
      const auto a = draw(label + " a", generator);
      expect_certified(label, a, draw(label + " b", generator), p);
    };
    check("clouds", gen::measure(d, 100));
    check("lattices", gen::measure(d, 60, whole(0, 3), whole(0, 2)));
    check("extremes",
          gen::measure(d, 20, gen::log_uniform(1e-12, 1e12), gen::log_uniform(1e-60, 1)));
  });

  // Enough points for the search to skip most pairs.
  for_all({.random = 8, .search = 16}, [] {
    Random random(draw("seed", gen::integer(0, 1000)));
    const DiscreteMeasure a(random.normal(2, 500));
    const DiscreteMeasure b(draw("spread", gen::log_uniform(0.1, 10)) * random.normal(2, 400));
    expect_certified("large clouds", a, b, 2);
  });

  for_all(10, [] {
    const Vector m = draw("m", gen::vector(2, gen::real(-2, 2)));
    const Vector u = draw("u", gen::vector(2, gen::real(-2, 2)));
    const Vector v = draw("v", gen::vector(2, gen::real(-2, 2)));
    const Density z = Density::normal(0, 1);
    expect_close("singular Gaussians against quadrature",
                 wasserstein(Gaussian::from_factor(m, u), Gaussian::from_factor(-m, v), 2),
                 wasserstein(LineMeasure(z, m, u), LineMeasure(z, -m, v), 2),
                 relative(1e-11) + absolute(1e-13));
  });

  for (const GoldenRow& row : golden_rows("transport_gaussian.json")) {
    const auto covariance = [&](const std::string& name) {
      return Matrix{{row[name + "11"], row[name + "12"]}, {row[name + "12"], row[name + "22"]}};
    };
    expect_golden("distance", row,
                  wasserstein(Gaussian(Vector::Zero(2), covariance("a")),
                              Gaussian(Vector{{row["shift"], 0}}, covariance("b")), 2));
  }
}

PROPERTY(Transport, KnowsItsError,
         .statement = "The Wasserstein distance between two densities comes with an estimate of "
                      "its error, which covers the true error and stays near the rounding.",
         .source = "Closed forms for uniform laws") {
  for_all(40, [] {
    const double p = draw("p", gen::real(1, 4));
    const double unit =
        std::exp2(static_cast<double>(draw("log₂ of the unit", gen::integer(-40, 40))));
    // The gap between the quantiles runs linearly from −a to b, so its power has a kink.
    const double a = static_cast<double>(draw("64a", gen::integer(1, 128))) / 64;
    const double b = static_cast<double>(draw("64b", gen::integer(1, 128))) / 64;
    const double exact =
        unit * std::pow((std::pow(a, p + 1) + std::pow(b, p + 1)) / ((p + 1) * (a + b)), 1 / p);
    const Estimate w = quantile_distance(Density::uniform(0, unit),
                                         Density::uniform(-a * unit, (1 + b) * unit), p);
    expect_at_most("the error against its estimate", std::abs(w.value - exact), w.error);
    expect_at_most("the estimate", w.error, 1e-11 * exact);
  });
  record_largest_ratio("the error against its estimate");

  // Far from 0, the rounding of the quantiles is all of the error.
  for_all(10, [] {
    const double far = draw("the mean", gen::log_uniform(1e3, 1e6));
    const Estimate w = quantile_distance(Density::normal(far, 1), Density::normal(far, 1.001), 2);
    expect_at_most("far from 0: the error against its estimate", std::abs(w.value - (1.001 - 1)),
                   w.error);
    expect_at_most("far from 0: the estimate", w.error, 1e3 * epsilon * far);
  });
}

PROPERTY(Transport, PassesItsJudge,
         .statement = "The library's Wasserstein distance is right on every problem of “check "
                      "distance”, up to 5,000 points with a constructed optimum.",
         .source = cite::strict_judges) {
  expect_judged_right(
      "W_p", [](const auto& options) { return judge_distance(subjects::distance, options); });
}

}  // namespace
}  // namespace bayescheck

#include "support.hpp"
#include <bayescheck/check/density/detail/attention.hpp>
#include <bayescheck/check/density/detail/coordinate.hpp>
#include <bayescheck/suite/matchers.hpp>

#include <numbers>

namespace bayescheck {
namespace {

using judging::density::Coordinate;
using judging::density::free_coordinates;

const JudgeOptions briefly{.draws = 12'000};

Simulator without_data(const std::function<Vector(Random&)>& draw) {
  return [=](Random& r) { return JointDraw{{{"x", draw(r)}}}; };
}

LogPosterior of_x(const std::function<double(const Vector&)>& logp) {
  return [=](const Quantities& params, const Quantities& /*data*/) {
    return logp(values_in(params, "x"));
  };
}

const Simulator one_normal = without_data([](Random& r) { return r.normal(1); });
const LogPosterior normal_logp = of_x([](const Vector& x) { return -x.squaredNorm() / 2; });

TEST(Density, TheMapToTheNormalScaleHasTheSlopeThatItStates) {
  Random random(1);
  for (const Vector& draws :
       {random.normal(1000), Vector(-(9 * random.normal(1000)).array().exp())}) {
    const Coordinate c(0, draws, false, random);
    for (double z = -3.05; z < 3.1; z += 0.1) {
      const Coordinate::Place place = c.place_at(z).value();
      EXPECT_NEAR(c.place_of(place.value, random).value().z, z, 1e-9);
      const double rise = c.place_at(z + 1e-5).value().value - c.place_at(z - 1e-5).value().value;
      EXPECT_CLOSE(rise / 2e-5, std::exp(place.log_slope), 1e-6);
    }
    EXPECT_FALSE(c.place_at(3.3) || c.place_at(-3.3) || c.place_of(1e9, random));
  }
}

TEST(Density, NothingMovesFromTheUsualAtomsOrAmongAtomsAlone) {
  Random random(1);
  const Coordinate c(0, random.normal(1000), false, random);
  EXPECT_FALSE(c.place_of(0, random) || c.place_of(1, random) || c.place_of(-1, random));
  EXPECT_FALSE(Coordinate(0, Vector{{0, 0.5, 0.5, 0.5}}, false, random).place_at(0));
}

TEST(Density, AGridIsDiscreteAndARareSlabIsNot) {
  Random random(1);
  const Vector x = random.normal(1000);
  EXPECT_TRUE(Coordinate(0, (40 * x).array().round() / 10, false, random).is_discrete());
  const Coordinate slab(0, (x.array() > 2.5).select(x, 0.25), false, random);
  EXPECT_FALSE(slab.is_discrete() || slab.place_of(0.25, random));
  EXPECT_FALSE(Coordinate(0, Vector::Constant(9, 0.5), false, random).place_of(0.7, random));
}

TEST(Density, LinearConstraintsAreFoundInAnyUnitsAndKept) {
  Random random(1);
  Matrix pilot = random.normal(7, 1000);
  pilot.row(0) = (10 * pilot.row(0)).array().exp();
  pilot.row(2) = 3 - 0.7e9 * pilot.row(1).array();
  pilot.row(3).setOnes();
  pilot.row(5) = pilot.row(4);
  pilot.row(6) = pilot.row(4) + 1e-4 * pilot.row(6);
  const std::vector<Coordinate> free = free_coordinates(pilot, false, random);
  ASSERT_EQ(free.size(), 4U);
  Vector point = pilot.col(0);
  for (const Coordinate& c : free) c.move(point, 0.1);
  EXPECT_CLOSE(point[2], 3 - 0.7e8, 1e-12);
  point[2] = 0;
  EXPECT_EQ(point, (Vector{{0.1, 0.1, 0, 1, 0.1, 0.1, 0.1}}));
}

TEST(Density, AttentionGoesToWhatDrifts) {
  judging::density::Attention attention(100, 1);
  Random random(1);
  const auto share = [&](Index coordinate) {
    return Vector::NullaryExpr(10'000,
                               [&] { return attention.picks(coordinate, random) ? 1. : 0.; })
        .mean();
  };
  EXPECT_NEAR(share(7), 0.15, 0.02);
  Matrix scores = Matrix::Zero(100, 100);
  scores.row(7).setOnes();
  attention.learn(scores);
  EXPECT_EQ(share(7), 1);
  EXPECT_NEAR(share(8), 0.15 / 4, 0.01);
}

TEST(Density, ErrorsOfTheStatedSizesAreCaught) {
  const Excluded stated =
      judge_density(normal_logp, one_normal, {}, briefly).cases[0].excludes.value();
  EXPECT_LT(stated.mean, 0.3);
  EXPECT_LT(stated.variance, 0.9);
  const auto verdict = [](double shift, double variance) {
    const auto logp = of_x([=](const Vector& x) { return -square(x[0] - shift) / 2 / variance; });
    return judge_density(logp, one_normal, {}, briefly).verdict;
  };
  EXPECT_EQ(verdict(stated.mean, 1), Verdict::fail);
  EXPECT_EQ(verdict(0, 1 + stated.variance), Verdict::fail);
  EXPECT_EQ(verdict(stated.mean / 10, 1), Verdict::pass);
}

TEST(Density, APoleDoesNotInflateWhatAPassExcludes) {
  const Judgement judgement = judge_density(
      of_x([](const Vector& x) { return x[0] < 1 ? -0.98 * std::log(x[0]) : -infinity; }),
      without_data([](Random& r) { return scalar(std::pow(r.uniform(), 50)); }), {}, briefly);
  EXPECT_GT(judgement.cases[0].excludes.value().variance, 0.2);
}

TEST(Density, AFactorIsMeasuredInItsOwnForm) {
  const auto tilt = [](const std::string& name, const RealFunction& logp) {
    return judge_density([&](const Quantities& p,
                             const Quantities& /*data*/) { return logp(p[0].values(0)); },
                         [&](Random& r) { return JointDraw{{{name, r.normal() - 1}}}; })
        .findings.at(0)
        .tilt.value();
  };
  const auto right = [](double x) { return -square(x + 1) / 2; };
  const Tilt wide = tilt("x", [&](double x) { return right(x) / 4; });
  EXPECT_EQ(wide.term, "(x + 1)²");
  EXPECT_CLOSE(wide.coefficient, 0.375, 0.1);
  const Tilt rate = tilt("log_x", [&](double x) { return right(x) - std::exp(x); });
  EXPECT_EQ(rate.term, "exp(log_x)");
  EXPECT_CLOSE(rate.coefficient, -1, 0.1);
  const Tilt odds =
      tilt("logit_x", [&](double x) { return right(x) + std::log(1 + std::cosh(x)); });
  EXPECT_EQ(odds.term, "log logistic'(logit_x)");
  EXPECT_CLOSE(odds.coefficient, -1, 0.1);
}

TEST(Density, AFactorMustExplainEveryParameterAndTakesBoundedWork) {
  const auto judged = [](double other_precision) {
    return judge_density(of_x([=](const Vector& x) {
                           return x[0] - (square(x[0]) + other_precision * square(x[1])) / 2;
                         }),
                         without_data([](Random& r) { return r.normal(2); }));
  };
  const Judgement one_fault = judged(1);
  EXPECT_EQ(one_fault.findings.at(0).tilt.value().term, "x[1]");
  EXPECT_LT(one_fault.draws, 20'000);
  EXPECT_FALSE(judged(1.4).findings.at(0).tilt);
}

TEST(Density, ABoundThatIsMissingOnOneSideIsFound) {
  const auto finding = [](const Simulator& simulate, const LogPosterior& logp) {
    return judge_density(logp, simulate, {}, briefly).findings.at(0).check;
  };
  EXPECT_EQ(
      finding(without_data([](Random& r) { return scalar(std::ceil(-std::log(r.uniform()))); }),
              of_x([](const Vector& x) { return x[0] < 0 ? -infinity : -x[0]; })),
      "the mass at x < 1");
  EXPECT_EQ(finding(without_data([](Random& r) { return scalar(r.uniform() + 0.9999); }),
                    of_x([](const Vector& x) { return x[0] < 0.9999 ? -infinity : 0; })),
            "the mass at x > 2");
}

TEST(Density, ATotalMassOfTheStatedSizeIsCaught) {
  const auto judged = [](double mass, std::uint64_t seed) {
    const Simulator simulate = [](Random& r) -> JointDraw {
      const double y = 2 * r.normal();
      return {{{"x", y + r.normal()}}, {{"y", y}}};
    };
    const LogPosterior logp = [=](const Quantities& params, const Quantities& data) {
      return std::log(mass / std::sqrt(2 * std::numbers::pi)) -
             square(number_in(params, "x") - number_in(data, "y")) / 2;
    };
    return judge_density(logp, simulate, {}, {.seed = seed, .with = {"normalised"}});
  };
  const std::string stated = judged(1, 1).cases.back().also_excludes;
  const double share = std::stod(stated.substr(stated.find("by ") + 3)) / 100;
  for (std::uint64_t seed = 2; seed < 8; ++seed) {
    EXPECT_EQ(judged(1 + share, seed).verdict, Verdict::fail);
  }
}

TEST(Density, ASmallErrorInAWholeListIsPooled) {
  const Judgement judgement =
      judge_density(of_x([](const Vector& x) { return -(x.array() - 0.1).square().sum() / 2; }),
                    without_data([](Random& r) { return r.normal(40); }), {}, briefly);
  EXPECT_EQ(judgement.findings.at(0).check, "the density of x");
}

TEST(Density, ANonlinearTieGivesNoPass) {
  const Simulator circle = without_data([](Random& r) { return r.normal(2).normalized(); });
  EXPECT_ERROR(judge_density(normal_logp, circle), "x[2] is a nonlinear function");
  const Simulator curve = without_data([](Random& r) {
    const double x = r.normal();
    return Vector{{x, std::exp(x)}};
  });
  const auto strict = of_x([](const Vector& x) { return x[1] == std::exp(x[0]) ? 0 : -infinity; });
  const Judgement stuck = judge_density(strict, curve, {}, briefly);
  EXPECT_EQ(stuck.verdict, Verdict::inconclusive);
  EXPECT_TRUE(contains(stuck.summary, "x[1], x[2] cannot be moved alone"));
  const auto loose =
      of_x([](const Vector& x) { return -square(x[0]) / 2 - square(x[0] - std::log(x[1])); });
  EXPECT_TRUE(contains(judge_density(loose, curve, {}, briefly).summary, "nonlinear"));
}

TEST(Density, APassSaysWhatItLeavesOut) {
  const Simulator simulate = [](Random& r) -> JointDraw {
    const Vector x{{r.uniform() < 0.5 ? 0. : 1., r.normal(), r.uniform() < 0.5 ? 2 : r.normal()}};
    return {{{"x", x}, {"one", 1}}, {{"y", Vector(x.head(2) + r.normal(2) / 100)}}};
  };
  const LogPosterior logp = [](const Quantities& params, const Quantities& data) {
    const Vector x = values_in(params, "x");
    return -x.tail(2).squaredNorm() / 2 - 5000 * (x.head(2) - values_in(data, "y")).squaredNorm();
  };
  const std::string summary = judge_density(logp, simulate, {}, {.draws = 30'000}).summary;
  EXPECT_TRUE(contains(summary, "leaves out x[1],"));
  EXPECT_TRUE(contains(summary, "outweighs the prior of x[2], where"));
  EXPECT_TRUE(contains(summary, "takes one as constant"));
  EXPECT_TRUE(contains(summary, "repeat in x[3] was"));
}

TEST(Density, RoundingThatSwampsADensityIsNoFailure) {
  const Simulator simulate = [](Random& r) -> JointDraw {
    const double x = r.normal();
    return {{{"x", x}}, {{"y", x * (1 + 1e-15)}}};
  };
  const LogPosterior logp = [](const Quantities& params, const Quantities& data) {
    return -square(1e15 * (number_in(data, "y") - number_in(params, "x")));
  };
  EXPECT_EQ(judge_density(logp, simulate, {}, briefly).verdict, Verdict::inconclusive);
  const auto gradient = [](const Quantities& /*params*/, const Quantities& /*data*/) {
    return Quantities{{"x", not_a_number}};
  };
  EXPECT_TRUE(contains(judge_density(logp, simulate, {.gradient = gradient}, briefly).summary,
                       "the derivative in x is off. But"));
}

TEST(Density, AMirrorImageOfAScaleIsFound) {
  const Simulator simulate = [](Random& r) -> JointDraw {
    const double x = 20 + r.normal();
    return {{{"x", x}}, {{"y", x + r.normal()}}};
  };
  const LogPosterior logp = [](const Quantities& params, const Quantities& data) {
    const double x = std::abs(number_in(params, "x"));
    return -square(x - 20) / 2 - square(number_in(data, "y") - x) / 2;
  };
  const Judgement judgement = judge_density(logp, simulate, {}, briefly);
  EXPECT_EQ(judgement.findings.at(0).where.value().tags, std::vector<std::string>{"outside"});
  EXPECT_THAT(logp, IsDensityOf(simulate, {}, {.draws = 12'000, .skip = {"outside"}}));
}

TEST(Density, TheTotalMassIsMeasuredHoweverFarOff) {
  const auto judged = [](double log_mass, Index draws) {
    const auto logp = of_x([=](const Vector& x) {
      return log_mass - (square(x[0]) + std::log(2 * std::numbers::pi)) / 2;
    });
    return judge_density(logp, one_normal, {}, {.draws = draws, .with = {"normalised"}});
  };
  EXPECT_CLOSE(judged(-40, 40'000).findings.at(0).observed, std::exp(-40), 0.02);
  EXPECT_CLOSE(judged(0.2, 40'000).findings.at(0).observed, std::exp(0.2), 0.02);
  EXPECT_EQ(judged(0, 40'000).verdict, Verdict::pass);
}

TEST(Density, AGradientMustBeRightInEveryBranchAndNeverNaN) {
  const auto verdict = [](const LogPosterior& logp, const RealFunction& slope) {
    const auto gradient = [&](const Quantities& params, const Quantities& /*data*/) -> Quantities {
      return {{"x", slope(number_in(params, "x"))}};
    };
    return judge_density(logp, one_normal, {.gradient = gradient}, briefly).verdict;
  };
  EXPECT_EQ(verdict(normal_logp, [](double x) { return x > 1.5 ? -0.99 * x : -x; }), Verdict::fail);
  EXPECT_EQ(verdict(normal_logp, [](double x) { return x > 1 ? not_a_number : -x; }),
            Verdict::fail);
  const auto in_floats =
      of_x([](const Vector& x) { return static_cast<float>(9 - square(x[0]) / 2); });
  EXPECT_EQ(verdict(in_floats, [](double x) { return -x; }), Verdict::pass);
  EXPECT_EQ(verdict(in_floats, [](double x) { return -1.1 * x; }), Verdict::fail);
  const auto rough =
      of_x([](const Vector& x) { return std::sin(1e13 * x[0]) / 100 - square(x[0]) / 2; });
  EXPECT_EQ(verdict(rough, [](double x) { return -x; }), Verdict::inconclusive);
}

TEST(Density, RefusesWhatItCannotJudge) {
  EXPECT_ERROR(judge_density(normal_logp, one_normal, {}, {.with = {"prior"}}), "lack the prior");
  EXPECT_ERROR(judge_density(normal_logp, without_data([](Random& r) { return r.normal(2001); })),
               "the limit is 2000");
  const Simulator wild = [](Random& r) {
    return JointDraw{{{"x", r.normal()}}, {{"y", infinity}}};
  };
  EXPECT_ERROR(judge_density(of_x([](const Vector&) { return not_a_number; }), wild),
               "y overflows");
  const auto misnamed = [](const Quantities& p, const Quantities&) { return number_in(p, "z"); };
  EXPECT_TRUE(contains(judge_density(misnamed, one_normal).summary, "no quantity z"));
}

}  // namespace
}  // namespace bayescheck

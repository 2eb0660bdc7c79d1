#include <bayescheck/core/random.hpp>
#include <bayescheck/core/text.hpp>
#include <bayescheck/measure/moments.hpp>
#include <bayescheck/stability/detail/gradient.hpp>
#include <bayescheck/stability/detail/jackknife.hpp>
#include <bayescheck/stability/prediction.hpp>
#include <bayescheck/stability/sensitivity.hpp>

#include <fmt/format.h>

#include <cmath>
#include <utility>

namespace bayescheck {
namespace {

using Array = Eigen::ArrayXd;

constexpr Require prediction_requires("prediction_condition");

// ∇f = (L/Z)·(a·∇Q − b·∇Φ)
struct Statistic : Moments {
  bool is_sd;

  [[nodiscard]] std::pair<double, double> factors(double q) const {
    const double z = (q - mean) / sd;
    return is_sd ? std::pair(z, sd * (square(z) - 1) / 2) : std::pair(1.0, q - mean);
  }
};

// All that κ needs of each atom.
struct Survey {
  Vector prior, posterior, quantity;
  Eigen::Matrix3Xd products;  // ∇Q·∇Q, ∇Q·∇Φ and ∇Φ·∇Φ

  // The terms of κ² = Σ μᵢ·‖∇f‖², without one block of the atoms.
  [[nodiscard]] std::pair<Statistic, Array> terms(bool is_sd, Index block) const {
    Vector weights = jackknife::without_block(posterior, block);
    weights /= weights.sum();
    const Statistic statistic{moments(quantity, weights), is_sd};
    Array squares(quantity.size());
    for (Index i = 0; i < squares.size(); ++i) {
      const auto [a, b] = statistic.factors(quantity[i]);
      squares[i] = std::abs(products.col(i).dot(Eigen::Vector3d(a * a, -2 * a * b, b * b)));
    }
    const double prior_mass = jackknife::without_block(prior, block).sum();
    return {statistic, weights.array() * (weights.array() / prior.array()) * prior_mass * squares};
  }
};

// Between atoms that carry the posterior, and between the extremes, which no jump can escape. A
// short step aside sees across a singular prior, and changes no coordinate's sign.
void check(const CheckedGradient& gradient, const Matrix& points, const Vector& values,
           const Vector& posterior) {
  Random random(1);
  Index lowest = 0;
  Index previous = 0;
  values.minCoeff(&lowest);
  values.maxCoeff(&previous);
  gradient.check_between(points.col(lowest), points.col(previous));
  double owed = 0.5;
  for (Index i = 0; i < points.cols(); ++i) {
    if ((owed += 12 * posterior[i]) < 1) continue;
    owed -= std::floor(owed);
    const Vector x = points.col(i);
    const Vector aside = x.array() * (1 + 1e-4 * random.normal(x.size()).array());
    gradient.check_between(points.col(std::exchange(previous, i)), x);
    if (std::isfinite(gradient.function.value(aside))) gradient.check_between(x, aside);
  }
}

std::string doubt_about(double size) {
  if (size >= least_effective_size) return "";
  return fmt::format("κ rests on {} effective draws, and needs {}. {}", to_text(size, 3),
                     least_effective_size,
                     size >= 10 ? "Draw several times as many"
                                : "So few say nothing of how many would do. Draw nearer to the "
                                  "posterior, and give importance weights; or κ may be infinite");
}

}  // namespace

PredictionCondition prediction_condition(const DiscreteMeasure& prior,
                                         const SmoothPotential& potential,
                                         const SmoothFunction& quantity, Atoms atoms) {
  const CheckedGradient of_potential{prediction_requires, "the potential", potential};
  const CheckedGradient of_quantity{prediction_requires, "the quantity", quantity};
  const std::vector<Index> support = prior.support();
  const DiscreteMeasure mu(prior.points()(Eigen::indexing::all, support), prior.weights()(support));
  Survey survey{mu.weights(), {}, Vector(mu.size()), Eigen::Matrix3Xd(3, mu.size())};
  Vector phi(mu.size());
  Vector x;
  for (Index i = 0; i < mu.size(); ++i) {
    phi[i] = potential.value(x = mu.points().col(i));
    survey.quantity[i] = quantity.value(x);
    if (!std::isfinite(phi[i] + survey.quantity[i])) {
      prediction_requires.fail(
          fmt::format("the potential and the quantity must be finite, but are {} and {} "
                      "at {}",
                      phi[i], survey.quantity[i], to_text(x)));
    }
    const Vector u = of_quantity.at(x);
    const Vector v = of_potential.at(x);
    survey.products.col(i) << u.dot(u), u.dot(v), v.dot(v);
  }
  prediction_requires.positive("the range of the quantity",
                               survey.quantity.maxCoeff() - survey.quantity.minCoeff());
  const BayesUpdate<DiscreteMeasure> update = reweight(mu, -phi);
  survey.posterior = update.posterior.weights();
  check(of_potential, mu.points(), phi, survey.posterior);
  check(of_quantity, mu.points(), survey.quantity, survey.posterior);

  const auto predict = [&](bool is_sd) {
    const auto [statistic, terms] = survey.terms(is_sd, jackknife::blocks);
    const double number = std::sqrt(terms.sum());
    const double carriers = number > 0 ? 1 / (terms / terms.sum()).square().sum() : 0;
    Prediction result{.value = is_sd ? statistic.sd : statistic.mean,
                      .number = number,
                      .error = 0,
                      .effective_size = std::min(1 / survey.posterior.squaredNorm(), carriers),
                      .doubt = "",
                      .most_harmful = [=, statistic = statistic,
                                       log_evidence = update.log_evidence](const Vector& at) {
                        const auto [a, b] = statistic.factors(quantity.value(at));
                        return Vector((a * quantity.gradient(at) - b * potential.gradient(at)) *
                                      (std::exp(-potential.value(at) - log_evidence) / number));
                      }};
    if (atoms == Atoms::exact) {
      prediction_requires.positive("the posterior sd of the quantity", statistic.sd);
      return result;
    }
    const auto without = [&](Index k) { return std::sqrt(survey.terms(is_sd, k).second.sum()); };
    result.doubt = doubt_about(result.effective_size);
    result.error =
        result.doubt.empty()
            ? number * jackknife::relative_error(Array::NullaryExpr(jackknife::blocks, without))
            : infinity;
    return result;
  };
  return {.mean = predict(false), .sd = predict(true)};
}

}  // namespace bayescheck

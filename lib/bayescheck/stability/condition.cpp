#include <bayescheck/core/detail/lanczos.hpp>
#include <bayescheck/stability/condition.hpp>
#include <bayescheck/stability/detail/flux.hpp>
#include <bayescheck/stability/detail/gradient.hpp>

#include <algorithm>
#include <cmath>

namespace bayescheck {
namespace {

constexpr Require condition_requires("condition_number");

// The map v ↦ u. A field has one row for each node: √(prior mass)·v, or √(posterior mass)·u.
struct Response {
  Vector direction;
  BayesUpdate<LineMeasure> update;
  FluxOperator flux;
  Vector root_ratios;  // √(L/Z)
  Matrix gradients;

  Response(const LineMeasure& prior, const SmoothPotential& potential)
      : direction(prior.direction()),
        update(bayes_update(prior, potential.value)),
        flux(update.posterior.latent()),
        root_ratios(flux.nodes().size()),
        gradients(flux.nodes().size(), prior.dimension()) {
    if (!flux.connected()) {
      condition_requires.fail("the posterior's support must be an interval, but has a gap");
    }
    condition_requires.positive("the length of the prior's direction", direction.hypotNorm());
    const CheckedGradient gradient{condition_requires, "the potential", potential};
    for (Index i = 0; i < root_ratios.size(); ++i) {
      const Vector x = prior.point(flux.nodes()[i]);
      gradients.row(i) = gradient.at(x);
      root_ratios[i] = std::exp(-(potential.value(x) + update.log_evidence) / 2);
    }
    for (Index cell = 1; cell + 2 < std::ssize(flux.edges()); ++cell) {
      gradient.check_between(prior.point(flux.edges()[cell]), prior.point(flux.edges()[cell + 1]));
    }
  }

  [[nodiscard]] Matrix apply(const Matrix& v) const {
    const Matrix weighted = root_ratios.asDiagonal() * v;
    return weighted +
           flux.apply(weighted.cwiseProduct(gradients).rowwise().sum()) * direction.transpose();
  }

  [[nodiscard]] Matrix apply_adjoint(const Matrix& u) const {
    return root_ratios.asDiagonal() *
           (u + flux.apply_adjoint(u * direction).asDiagonal() * gradients);
  }
};

// Uneven, so that no symmetry of the problem hides the leading vector from it.
Matrix generic_field(const Response& response) {
  const Density& posterior = response.update.posterior.latent();
  const double median = posterior.quantile(0.5);
  const double spread = posterior.quantile(0.8) - posterior.quantile(0.2);
  Matrix field(response.gradients.rows(), response.gradients.cols());
  for (Index k = 0; k < field.cols(); ++k) {
    const auto standard = (response.flux.nodes().array() - median) / spread;
    field.col(k) =
        response.flux.root_masses().array() * (standard + static_cast<double>(k + 1)).sin();
  }
  return field;
}

}  // namespace

Conditioning condition_number(const LineMeasure& prior, const SmoothPotential& potential) {
  const Response response(prior, potential);
  const Index nodes = response.root_ratios.size();
  const Index d = prior.dimension();
  const auto normal = [&](const Vector& v) -> Vector {
    return response.apply_adjoint(response.apply(v.reshaped(nodes, d))).reshaped();
  };
  const Eigenpair top = largest_eigenpair(normal, generic_field(response).reshaped());

  const auto& root_masses = response.flux.root_masses().array();
  const Vector unweight = (root_masses > 0).select(response.root_ratios.array() / root_masses, 0);
  const Matrix values = unweight.asDiagonal() * top.vector.reshaped(nodes, d);
  const auto most_harmful = [flux = response.flux, values](double z) -> Vector {
    const auto [first, weights] = flux.stencil(z);
    return values.middleRows(first, weights.size()).transpose() * weights;
  };
  const double floor = response.root_ratios.maxCoeff();
  return {.number = std::max(std::sqrt(top.value), floor),
          .floor = floor,
          .most_harmful = most_harmful};
}

double amplification(const LineMeasure& prior, const SmoothPotential& potential, const Path& v) {
  const Response response(prior, potential);
  Matrix field(response.gradients.rows(), prior.dimension());
  for (Index i = 0; i < field.rows(); ++i) {
    const Vector value = v(response.flux.nodes()[i]);
    condition_requires.size("the size of v", value.size(), prior.dimension());
    const double root_mass = response.flux.root_masses()[i];
    field.row(i) = (root_mass > 0 ? root_mass / response.root_ratios[i] : 0) * value;
  }
  const double size = prior.latent().expectation([&](double z) { return v(z).squaredNorm(); },
                                                 {.relative_tolerance = 1e-10});
  condition_requires.positive("the mean square of v", size);
  return response.apply(field).norm() / std::sqrt(size);
}

Distances displaced_distances(const LineMeasure& prior, const Potential& potential, const Path& v,
                              double h) {
  const auto point = [=](double z) -> Vector {
    const Vector value = v(z);
    Require("displaced_distances").size("the size of v", value.size(), prior.dimension());
    return prior.point(z) + h * value;
  };
  const CurveMeasure displaced{prior.latent(), point};
  return {.prior = wasserstein(prior, displaced, 2),
          .posterior = wasserstein(bayes_update(prior, potential).posterior,
                                   bayes_update(displaced, potential).posterior, 2)};
}

}  // namespace bayescheck

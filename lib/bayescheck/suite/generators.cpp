#include <bayescheck/core/detail/require.hpp>
#include <bayescheck/core/text.hpp>
#include <bayescheck/suite/detail/cube.hpp>
#include <bayescheck/suite/generators.hpp>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <vector>

namespace bayescheck::gen {
namespace {

using Reals = std::vector<double>;

// The round numbers of a range and its ends, simplest first.
Reals landmarks(double lowest, double highest) {
  Reals result;
  for (const double x : {0.0, 1.0, -1.0, 0.5, -0.5, 2.0, -2.0, 0.1, 10.0, lowest, highest}) {
    if (x >= lowest && x <= highest && std::ranges::count(result, x) == 0) result.push_back(x);
  }
  return result;
}

// The landmarks that come before x, and then x rounded to ever more digits. Each is strictly
// simpler than x, so shrinking ends.
Reals simpler_than(double x, const Reals& marks) {
  Reals result(marks.begin(), std::ranges::find(marks, x));
  if (result.size() < marks.size()) return result;
  const auto [lowest, highest] = std::ranges::minmax(marks);
  for (int digits = 1; digits < 17; ++digits) {
    const double rounded = std::strtod(to_text(x, digits).c_str(), nullptr);
    if (rounded == x) break;
    if (rounded >= lowest && rounded <= highest) result.push_back(rounded);
  }
  return result;
}

// The inverse of std::lerp, in [0, 1]; NaN if the range is one point. Halves cannot overflow.
double fraction(double lowest, double highest, double x) {
  return (x / 2 - lowest / 2) / (highest / 2 - lowest / 2);
}

// `place` maps [0, 1] onto the range, and `locate` back. One value in eight is a landmark.
rc::Gen<double> real_by(double lowest, double highest, const RealFunction& place,
                        const RealFunction& locate) {
  return [=, marks = landmarks(lowest, highest)](rc::Random random, int /*size*/) {
    const auto at = [&](double u) { return std::clamp(place(u), lowest, highest); };
    const bool on_landmark = random.next() % 8 == 0;
    const std::uint64_t bits = random.next();
    double x =
        on_landmark ? marks[bits % marks.size()] : at(static_cast<double>(bits >> 11) * 0x1p-53);
    if (const double u = locate(x); AtCubePoint::current != nullptr && !std::isnan(u)) {
      const double wanted = AtCubePoint::current->try_emplace(bits, u).first->second;
      if (wanted != u) x = at(wanted);
    }
    return rc::shrinkable::shrinkRecur(
        x, [marks](double value) { return rc::seq::fromContainer(simpler_than(value, marks)); });
  };
}

rc::Gen<Reals> reals(Index size, const rc::Gen<double>& entry) {
  Require("gen").at_least("size", static_cast<double>(size), 0);
  return rc::gen::container<Reals>(size, entry);
}

// Weights may all shrink to 0.
Vector with_some_weight(const Vector& weights) {
  return weights.isZero(0) ? Vector::Ones(weights.size()) : weights;
}

}  // namespace

rc::Gen<Index> integer(Index lowest, Index highest) {
  Require("gen::integer")
      .at_least("highest", static_cast<double>(highest), static_cast<double>(lowest));
  return rc::gen::resize(rc::kNominalSize, rc::gen::inRange(lowest, highest + 1));
}

rc::Gen<double> real(double lowest, double highest) {
  const Require require("gen::real");
  require.finite("lowest", lowest);
  require.at_least("highest", highest, lowest);
  return real_by(
      lowest, highest, [=](double u) { return std::lerp(lowest, highest, u); },
      [=](double x) { return fraction(lowest, highest, x); });
}

rc::Gen<double> log_uniform(double lowest, double highest) {
  const Require require("gen::log_uniform");
  require.positive("lowest", lowest);
  require.at_least("highest", highest, lowest);
  const double first = std::log(lowest);
  const double last = std::log(highest);
  return real_by(
      lowest, highest, [=](double u) { return std::exp(std::lerp(first, last, u)); },
      [=](double x) { return fraction(first, last, std::log(x)); });
}

rc::Gen<Vector> vector(Index size, const rc::Gen<double>& entry) {
  return rc::gen::map(reals(size, entry),
                      [=](const Reals& x) -> Vector { return Vector::Map(x.data(), size); });
}

rc::Gen<Matrix> matrix(Index rows, Index columns, const rc::Gen<double>& entry) {
  return rc::gen::map(reals(rows * columns, entry), [=](const Reals& x) -> Matrix {
    return Matrix::Map(x.data(), rows, columns);
  });
}

rc::Gen<Matrix> covariance(Index size, const rc::Gen<double>& scale) {
  const auto assemble = [=](const Reals& below_diagonal, const Reals& scales) -> Matrix {
    Matrix factor = Matrix::Identity(size, size);
    auto entry = below_diagonal.begin();
    for (Index i = 0; i < size; ++i) {
      for (Index j = 0; j < i; ++j) factor(i, j) = *entry++;
      factor.row(i) *= scales[i];
    }
    return factor.lazyProduct(factor.transpose());
  };
  return rc::gen::apply(assemble, reals(size * (size - 1) / 2, real(-1, 1)), reals(size, scale));
}

rc::Gen<Vector> probabilities(Index size, const rc::Gen<double>& weight) {
  Require("gen::probabilities").some("size", size);
  return rc::gen::map(vector(size, weight), [](Vector weights) -> Vector {
    Require("gen::probabilities").non_negative("weight", weights);
    weights = with_some_weight(weights);
    return weights / weights.sum();
  });
}

rc::Gen<Mixture> mixture(Index components, const rc::Gen<double>& mean, const rc::Gen<double>& sd,
                         const rc::Gen<double>& weight) {
  return rc::gen::construct<Mixture>(probabilities(components, weight), vector(components, mean),
                                     vector(components, sd));
}

rc::Gen<DiscreteMeasure> measure(Index dimension, Index most_atoms,
                                 const rc::Gen<double>& coordinate, const rc::Gen<double>& weight) {
  Require("gen::measure").some("most_atoms", most_atoms);
  using Atom = std::pair<Reals, double>;
  const rc::Gen<Atom> atom = rc::gen::pair(reals(dimension, coordinate), weight);
  const auto assemble = [=](std::vector<Atom> atoms, const Atom& last) {
    atoms.push_back(last);
    Matrix points(dimension, std::ssize(atoms));
    Vector weights(points.cols());
    for (Index i = 0; i < points.cols(); ++i) {
      points.col(i) = Vector::Map(atoms[i].first.data(), dimension);
      weights[i] = atoms[i].second;
    }
    return DiscreteMeasure(points, with_some_weight(weights));
  };
  return rc::gen::apply(assemble,
                        rc::gen::resize(static_cast<int>(most_atoms - 1),
                                        rc::gen::container<std::vector<Atom>>(atom)),
                        atom);
}

}  // namespace bayescheck::gen

#include "detail.hpp"
#include <bayescheck/check/engine/ingredients.hpp>

#include <cmath>

namespace bayescheck {
namespace {

using namespace judging;
using Side = DistanceProblem::Side;

constexpr Index large = 5000;

Side weighted(const Matrix& points, const Vector& weights) {
  return {points, weights / weights.sum()};
}

Side uniform(const Matrix& points) {
  return weighted(points, Vector::Ones(points.cols()));
}

Side random_side(Index dimension, Index size, Random& random) {
  return weighted(random_matrix(dimension, size, random),
                  random_matrix(size, 1, random).array() + 1.2);
}

Fields side_fields(Side& side) {
  const auto is_law = [&w = side.weights] {
    return w.minCoeff() >= 0 && std::abs(w.sum() - 1) <= 1e-9;
  };
  return {{"points", &side.points, "kd", side.integers ? points | integers : points},
          {"weights", &side.weights, "k", 0, {"0 or more, and sum to 1", is_law}}};
}

}  // namespace

Fields fields_of(DistanceProblem& p) {
  const auto in_one_space = [&p] { return p.a.points.rows() == p.b.points.rows(); };
  return {{"p", &p.p, "", 0, {"at least 1", [&p] { return p.p >= 1; }}},
          {"a", group(p.a, side_fields)},
          {"b", group(p.b, side_fields), "", 0, {"of the dimension of a", in_one_space}}};
}

Matrix judging::stretch(const Matrix& x) {
  return (Matrix{{1.5, 0.6}, {0.6, 0.8}}.lazyProduct(x)).array() + x.array().cube() / 8 + 0.5;
}

std::vector<Case> judging::distance_cases(const JudgeOptions& options) {
  Random random(options.seed, "distance problems");
  std::vector<Case> cases;
  const auto add = [&](std::string feature, double p, Side a, Side b,
                       std::vector<std::string> tags = {}) {
    const auto either = [&](const auto& holds) { return holds(a.weights) || holds(b.weights); };
    add_tags(tags,
             {{"order-1", p == 1 && !cases.empty()},  // every order has the first one's answer
              {"order-2", p == 2},
              {"other-orders", p != 1 && p != 2},
              {"unequal-sizes", a.weights.size() != b.weights.size()},
              {"weights", either([](const Vector& w) { return w.minCoeff() < w.maxCoeff(); })},
              {"zero-weight", either([](const Vector& w) { return w.minCoeff() == 0; })},
              {tag::multivariate, a.points.rows() > 1},
              {tag::higher_dimensions, a.points.rows() > 2}});
    cases.push_back(
        {std::move(feature), DistanceProblem{p, std::move(a), std::move(b)}, std::move(tags)});
  };
  const Side origin = uniform(scalar(0));
  const Side three = uniform(Matrix{{0, 1, 4}});
  const Side skewed = weighted(Matrix{{5, -1, 2}}, Vector{{5, 2, 1}});
  add("one point a side and p = 1", 1, origin, uniform(scalar(3)));
  add("p = 2", 2, origin, uniform(scalar(3)));
  add("several points", 2, three, uniform(Matrix{{-1, 2, 8}}));
  add("points in no order", 2, three, uniform(Matrix{{8, -1, 2}}));
  add("unequal sizes", 1, three, uniform(Matrix{{-1, 2}}));
  add("unequal weights", 1, weighted(Matrix{{0, 1}}, Vector{{1, 4}}), origin);
  add("weighted points in no order", 1, weighted(Matrix{{1, 0}}, Vector{{3, 1}}), origin);
  add("a split atom", 2, three, skewed);
  add("p = 3", 3, three, skewed);
  add("p = 1.5", 1.5, three, skewed);
  add("repeated points and a zero weight", 2, weighted(Matrix{{1, 9, 1, 0}}, Vector{{1, 0, 2, 1}}),
      skewed);
  add("equal measures in different orders", 1, skewed,
      {skewed.points.reverse(), skewed.weights.reverse()});
  const Side line_a = random_side(1, 40, random);
  const Side line_b = random_side(1, 55, random);
  add("55 points on a line", 2, line_a, line_b);

  const Side plane_a = random_side(2, 7, random);
  const Side plane_b = random_side(2, 5, random);
  add("one point a side in the plane", 2, uniform(Vector::Zero(2)), uniform(Vector{{3, 4}}));
  add("several points in the plane", 2, uniform(Matrix{{0, 2}, {0, 2}}),
      uniform(Matrix{{0, 3}, {2, 0}}));
  add("weighted points in the plane", 2, plane_a, plane_b);
  add("p = 1 in the plane", 1, plane_a, plane_b);
  add("p = 3 in the plane", 3, plane_a, plane_b);
  const Side cloud = random_side(5, 60, random);
  add("60 points in five dimensions", 2, cloud, random_side(5, 45, random));
  const auto whole = [](const Matrix& points) {
    return Side{points, uniform(points).weights, true};
  };
  add("points that are written as integers", 1, whole(Matrix{{0, 1}}), whole(Matrix{{2, 3}}),
      {"integers"});
  add("integers in the plane", 2, whole(Matrix{{0, 1, 4}, {0, 2, 1}}),
      whole(Matrix{{2, 3}, {1, -1}}), {"integers"});
  for (const double scale : overall_scales(options.tolerance)) {
    const auto scaled = [&](const Side& side) { return Side{scale * side.points, side.weights}; };
    add("a line in units of " + to_text(scale, 1), 2, scaled(three), scaled(skewed), {tag::units});
    add("a plane in units of " + to_text(scale, 1), 2, scaled(plane_a), scaled(plane_b),
        {tag::units});
  }

  const auto shifted = [](const Side& side, double by) {
    return Side{side.points.array() + by, side.weights};
  };
  const Side even = uniform(random_matrix(2, 8, random));
  add("a cloud and its shift by 1e-10, where ‖x‖² + ‖y‖² − 2x·y cancels", 2, even,
      shifted(even, 1e-10), {tag::ill_conditioned});
  add("points 1e8 from the origin, where ‖x‖² + ‖y‖² − 2x·y cancels", 2, shifted(three, 1e8),
      shifted(skewed, 1e8), {tag::ill_conditioned});
  add("a light, distant atom", 2, origin, {Matrix{{0, 1e12}}, Vector{{1, 1e-20}}},
      {tag::ill_conditioned});

  const Side source =
      weighted(random.normal(2, large), random_matrix(large, 1, random).array() + 1.2);
  add("5,000 points a side", 2, source,
      {stretch(source.points).rowwise().reverse(), source.weights.reverse()}, {tag::large});
  return cases;
}

}  // namespace bayescheck

#include "detail/subject.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace bayescheck::judging::density {
namespace {

constexpr Index most_parameters = 2000;

}  // namespace

Index Points::add(Index replicate) {
  replicates.push_back(replicate);
  return std::ssize(replicates) - 1;
}

Index Points::add(Index replicate, const Vector& parameters) {
  const Index point = add(replicate);
  for (Index i = 0; i < parameters.size(); ++i) edits.push_back({point, i, parameters[i]});
  return point;
}

Points Subject::simulate(Random& random, Index count) {
  const Simulated reply = guarded(requests.simulate)(random.bits() >> 33, count);
  if (!layout_) layout_.emplace(reply.params, count, "params", reply.shapes, reply.first_index);
  if (layout_->rows() > layout_->parameters) {
    throw Malformed("params has " + layout_->names.back() + ", but must have parameters alone");
  }
  if (layout_->rows() > most_parameters) {
    throw Malformed(fmt::format("params has {} numbers, but the limit is {}. Simulate a smaller "
                                "data set",
                                layout_->rows(), most_parameters));
  }
  is_unconstrained_ = reply.is_unconstrained;
  replicates = layout_->simulated(reply.params, count, "params");
  Points points;
  for (Index j = 0; j < count; ++j) points.add(j);
  return points;
}

Vector Subject::evaluate(Function function, const Points& points) {
  if (points.replicates.empty()) return {};
  evaluations += std::ssize(points.replicates);
  Evaluated reply = guarded(std::cref(requests.evaluate))(function, points);
  complaint_ = reply.complaint.value_or("");
  return std::move(reply.values);
}

Index Subject::move(Points& points, Index replicate, const Coordinate& coordinate,
                    double value) const {
  const Index point = points.add(replicate);
  points.edits.push_back({point, coordinate.row, value});
  if (coordinate.followers.empty()) return point;
  Vector moved = replicates.col(replicate);
  coordinate.move(moved, value);
  for (const auto& f : coordinate.followers) points.edits.push_back({point, f.row, moved[f.row]});
  return point;
}

bool Subject::keeps_ranges(Index replicate, const Coordinate& coordinate, double value) const {
  if (coordinate.followers.empty()) return true;
  Vector moved = replicates.col(replicate);
  coordinate.move(moved, value);
  return coordinate.has_followers_in_range(replicates.col(replicate)) &&
         coordinate.has_followers_in_range(moved);
}

std::optional<Fail> Subject::flaw_in(Function function, const Vector& values) {
  const std::string complaint = complaint_;
  Points nudged;
  for (Index j = 0; j < replicates.cols(); ++j) {
    if (std::isfinite(values[j])) continue;
    const Vector inwards = (centre_ - replicates.col(j)).unaryExpr([&](double gap) {
      return std::isnan(gap) ? 0 : gap * (has_floats ? 1e-4 : 1e-10);
    });
    nudged.add(j, replicates.col(j) + inwards);
  }
  const Vector again = evaluate(function, nudged);
  const auto lost = std::ranges::find_if(again, [](double x) { return !std::isfinite(x); });
  if (lost == again.end()) return std::nullopt;
  Names point = layout().names;
  for (Index i = 0; i < layout().rows(); ++i) {
    point[i] += " = " + to_text(replicates(i, nudged.replicates[lost - again.begin()]), 6);
  }
  return Fail{{fmt::format("{} at a simulated point", name_of(function)), not_a_number,
               not_a_number,
               fmt::format("{} is not finite at {}, which the simulator drew{}. So the support is "
                           "wrong, or a number overflows. If a datum has only rounded onto a "
                           "boundary, let the simulator begin that replicate again.",
                           name_of(function), in_short(point),
                           complaint.empty() ? "" : " (" + complaint + ")")}};
}

Names Subject::constrained() const {
  Names names = layout().names;
  for (const Coordinate& c : coordinates) names[c.row].clear();
  std::erase(names, "");
  return names;
}

}  // namespace bayescheck::judging::density

#pragma once

#include <bayescheck/core/types.hpp>

#include <array>
#include <cstdint>

namespace bayescheck {

/// The function g of a problem, which is applied to each component.
enum class Link : std::uint8_t { identity, tanh, square };
inline constexpr std::array link_names{"identity", "tanh", "square"};

/// g(x).
inline Vector apply_link(Link link, const Vector& x) {
  if (link == Link::square) return x.cwiseAbs2();
  return link == Link::tanh ? Vector(x.array().tanh()) : x;
}

/// g'(x).
inline Vector link_slopes(Link link, const Vector& x) {
  if (link == Link::square) return 2 * x;
  return link == Link::tanh ? Vector(x.array().cosh().square().inverse()) : Vector::Ones(x.size());
}

}  // namespace bayescheck

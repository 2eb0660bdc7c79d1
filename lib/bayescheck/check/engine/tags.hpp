#pragma once

// A case's tags say what it asks of a program, so that a user can set it aside. Those that several
// judges use are here.

#include <bayescheck/core/types.hpp>

#include <algorithm>
#include <string>
#include <vector>

namespace bayescheck::judging {

using Tags = std::vector<std::string>;

namespace tag {
/// Or singular. A wrong answer then fails only a strict check.
inline constexpr const char* ill_conditioned = "ill-conditioned";
inline constexpr const char* large = "large";  ///< a time-out is then a skip
inline constexpr const char* units = "units";  ///< an earlier problem, rescaled
inline constexpr const char* nonzero_mean = "nonzero-mean";
inline constexpr const char* variances = "variances";
inline constexpr const char* multivariate = "multivariate";
inline constexpr const char* higher_dimensions = "higher-dimensions";
inline constexpr const char* several_observations = "several-observations";
inline constexpr const char* correlated_noise = "correlated-noise";
inline constexpr const char* tanh = "tanh";
}  // namespace tag

inline bool has_tag(const Tags& tags, std::string_view tag) {
  return std::ranges::count(tags, tag) > 0;
}

/// A pass must cover it, unless the user sets it aside.
inline bool is_ordinary(const Tags& tags) {
  return !has_tag(tags, tag::ill_conditioned) && !has_tag(tags, tag::large);
}

/// Adds each tag whose condition holds, unless it is there.
inline void add_tags(Tags& tags, std::initializer_list<std::pair<const char*, bool>> conditions) {
  for (const auto& [tag, holds] : conditions) {
    if (holds && !has_tag(tags, tag)) tags.emplace_back(tag);
  }
}

/// For so many unknowns, which are observed with the noise R.
inline void add_model_tags(Tags& tags, Index dimension, const Matrix& r) {
  add_tags(tags, {{tag::variances, !r.diagonal().isOnes()},
                  {tag::multivariate, dimension > 1},
                  {tag::higher_dimensions, dimension > 2},
                  {tag::several_observations, r.rows() > 1},
                  {tag::correlated_noise, !r.isDiagonal()}});
}

}  // namespace bayescheck::judging

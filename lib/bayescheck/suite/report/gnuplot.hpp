#pragma once

#include <bayescheck/suite/record.hpp>

namespace bayescheck {

struct Drawing {
  std::string svg;
  std::string problem;  ///< why there is no SVG
};

/// Draws with the gnuplot on the PATH. Points that an axis cannot show break its line.
Drawing draw_plot(const Plot& plot);

}  // namespace bayescheck

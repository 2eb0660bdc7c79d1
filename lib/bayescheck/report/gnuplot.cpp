#include <bayescheck/core/text.hpp>
#include <bayescheck/io/escape.hpp>
#include <bayescheck/io/files.hpp>
#include <bayescheck/io/process/process.hpp>
#include <bayescheck/io/spool.hpp>
#include <bayescheck/report/page.hpp>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace bayescheck {
namespace {

// Okabe and Ito's colours, which readers with any colour vision can tell apart.
constexpr std::array colours{"#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9"};
constexpr std::array markers{7, 5, 9, 13, 11, 15};

constexpr std::string_view settings = R"(set encoding utf8
set border 3 linecolor '#555555'
set tics nomirror out scale 0.6, 0
set grid linetype 1 linecolor '#e8e8e8'
set style fill solid 0.3 border
set key below left Left reverse samplen 2.5 spacing 1.15 vertical maxrows {rows}
)";

bool shows(const Axis& axis, double value) {
  return std::isfinite(value) && (axis.scale == Scale::linear || value > 0);
}

bool shows(const Plot& plot, const Point& point) {
  return shows(plot.x, point.x) && shows(plot.y, point.y);
}

std::vector<Series> visible_series(const Plot& plot) {
  std::vector<Series> all = plot.series;
  std::erase_if(all, [&](const Series& series) {
    return std::ranges::none_of(series.points,
                                [&](const Point& point) { return shows(plot, point); });
  });
  return all;
}

// Only the tick labels are enhanced text, for their exponents.
std::string axis_settings(char name, const Axis& axis) {
  std::string script = fmt::format("set {}label {} noenhanced offset 0,{}\n", name,
                                   quote_for_gnuplot(axis.label), name == 'x' ? 0.7 : 0);
  if (axis.scale == Scale::log) {
    script += fmt::format("set logscale {0}\nset format {0} '10^{{%T}}'\n", name);
  }
  return script;
}

std::string appearance(Style style, std::size_t index) {
  const std::string colour = fmt::format("linecolor '{}'", colours[index % colours.size()]);
  if (style == Style::bars) return "boxes " + colour;
  if (style == Style::faint) return "lines linewidth 0.4 " + colour;
  if (style == Style::points) {
    return fmt::format("points pointtype {} pointsize 0.6 {}", markers[index % markers.size()],
                       colour);
  }
  return fmt::format("lines linewidth 1.8 dashtype {} {}",
                     style == Style::dashed ? "(5,4)" : "solid", colour);
}

std::string script(const Plot& plot, const std::vector<Series>& all) {
  std::string text =
      fmt::format("set terminal svg size 560,{} font 'sans-serif,13' background '#ffffff'\n",
                  350 + 22 * all.size());
  text += fmt::format(settings, fmt::arg("rows", all.size()));
  text += axis_settings('x', plot.x) + axis_settings('y', plot.y);
  if (std::ranges::count(all, Style::bars, &Series::style) > 0 && plot.y.scale == Scale::linear) {
    text += "set yrange [*<0:*]\n";  // bars rise from 0
  }
  std::vector<std::string> clauses;
  for (const Series& series : all) {
    text += fmt::format("$data{} << END\n", clauses.size());
    for (const Point& point : series.points) {
      text += shows(plot, point) ? to_text(point.x) + " " + to_text(point.y) + "\n" : "\n";
    }
    text += "END\n";
    clauses.push_back(fmt::format("$data{} using 1:2 with {} title {} noenhanced", clauses.size(),
                                  appearance(series.style, clauses.size()),
                                  quote_for_gnuplot(series.label)));
  }
  return text + fmt::format("plot {}\n", fmt::join(clauses, ", "));
}

}  // namespace

Drawing draw_plot(const Plot& plot) {
  const std::vector<Series> series = visible_series(plot);
  if (series.empty()) return {.svg = "", .problem = "it has no points that its axes can show"};
  const auto [in, out, errors] = std::array{Scratch(script(plot, series)), Scratch(), Scratch()};
  try {
    const auto gnuplot = Process::start({"gnuplot", "--default-settings"},
                                        {in.descriptor(), out.descriptor(), errors.descriptor()});
    if (!gnuplot->end(true).value().succeeded()) return {"", "gnuplot failed: " + errors.text()};
  } catch (const InputError&) {
    return {.svg = "", .problem = "gnuplot is not installed"};
  }
  // gnuplot escapes < and &, but not the one > that XML forbids in text.
  return {.svg = boost::replace_all_copy(out.text(), "]]>", "]]&gt;"), .problem = ""};
}

}  // namespace bayescheck

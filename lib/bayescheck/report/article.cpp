#include <bayescheck/core/text.hpp>
#include <bayescheck/io/escape.hpp>
#include <bayescheck/report/article.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace bayescheck::html {
namespace {

// Where the parenthesis at i closes; the text's size if it never does.
std::size_t closing(const std::string& text, std::size_t i) {
  for (int depth = 0; i < text.size(); ++i) {
    if (text[i] == '(') ++depth;
    if (text[i] == ')' && --depth == 0) break;
  }
  return i;
}

}  // namespace

std::string badge(Outcome outcome) {
  return fmt::format(R"(<span class="badge {0}">{0}</span>)", name_of(outcome));
}

std::string link(const Section& section) {
  const std::string id = escape_markup(section.title);
  const std::size_t dot = id.find('.') + 1;  // where a long one may break
  const std::string shown = id.substr(0, dot) + "<wbr>" + id.substr(dot);
  return fmt::format(R"({}<a href="#{}">{}</a>)", badge(section.outcome), id, shown);
}

std::string element(const char* start, const std::string& text, const char* end) {
  return text.empty() ? "" : fmt::format("{}{}{}\n", start, escape_markup(text), end);
}

std::string formula(const std::string& text) {
  std::string html;
  for (std::size_t i = 0, done = 0; done < text.size(); ++i) {
    i = std::min(text.find_first_of("_^", i), text.size());
    const bool grouped = i + 1 < text.size() && text[i + 1] == '(';
    const std::size_t end =
        std::min(grouped ? closing(text, i + 1) : text.find_first_of(" ,.;:·/()", i), text.size());
    const bool is_script =
        i > 0 && i < text.size() && end > i + 1 && (grouped ? end < text.size() : end - i <= 5);
    if (i < text.size() && !is_script) continue;
    html += escape_markup(text.substr(done, i - done));
    if (i == text.size()) break;
    const std::size_t first = i + (grouped ? 2 : 1);
    html += fmt::format("<{0}>{1}</{0}>", text[i] == '_' ? "sub" : "sup",
                        escape_markup(text.substr(first, end - first)));
    done = grouped ? end + 1 : end;
    i = done - 1;
  }
  return html;
}

std::string statement(const Section& section) {
  return section.has_formulas ? formula(section.statement) : escape_markup(section.statement);
}

std::string figure_list(const std::vector<Figure>& figures) {
  std::string items;
  for (const Figure& figure : figures) {
    items += fmt::format("<div><dt>{}</dt><dd>{}</dd></div>\n", formula(figure.label),
                         to_text(figure.value, figure.digits));
  }
  return items.empty() ? "" : "<dl>\n" + items + "</dl>\n";
}

namespace {

std::string load_bar(const Check& check) {
  const double percent = 100 * check.load;
  if (!std::isfinite(percent)) return "—";
  return fmt::format(R"({}%<span class="load"><span style="width:{:.0f}%"></span></span>)",
                     percent > 0 && percent < 0.1 ? "&lt; 0.1" : to_text(percent, 3),
                     std::clamp(percent, 0.0, 100.0));
}

std::string check_row(const Check& check) {
  std::string label = escape_markup(check.label);
  if (!check.note.empty()) label += "<small>" + escape_markup(check.note) + "</small>";
  if (!check.where.empty()) {
    label += fmt::format("<details><summary>{}</summary><small>{}</small></details>",
                         check.cases > 1 ? fmt::format("worst of {} cases", check.cases) : "case",
                         escape_markup(check.where));
  }
  constexpr std::array relations{"", "≤ ", "≥ ", "&lt; ", "&gt; "};
  const auto side = [&](double x) {  // a result file has null for both, but no NaN passes
    return check.passed && std::isnan(x) ? "infinite" : to_text(x, 11);
  };
  const bool has_tolerance = check.relation == Relation::close || check.tolerance != 0;
  return fmt::format(
      "<tr class=\"{}\"><td>{}</td><td>{}{}</td><td>{}</td><td>{}</td><td>{}</td></tr>\n",
      check.passed ? "pass" : "fail", label, relations.at(static_cast<std::size_t>(check.relation)),
      side(check.predicted), side(check.observed), has_tolerance ? to_text(check.tolerance, 2) : "",
      load_bar(check));
}

std::string check_table(const Section& section) {
  if (section.checks.empty()) return "";
  std::string html = fmt::format(R"(<details{}><summary>{} check{}</summary>
<p class="about">Each row shows the worst of its cases. <em>Used</em> is its gap as a share of the
tolerance, or its value as a share of the bound. Beyond 100% it fails.</p>
<div class="table"><table>
<tr><th>check</th><th>predicted</th><th>observed</th><th>tolerance</th><th>used</th></tr>
)",
                                 section.outcome == Outcome::fail ? " open" : "",
                                 section.checks.size(), section.checks.size() == 1 ? "" : "s");
  for (const Check& check : section.checks) html += check_row(check);
  return html + "</table></div></details>\n";
}

}  // namespace

// Each plot is an image of its own, since gnuplot gives every SVG the same ids.
std::string plot_figure(const Plot& plot) {
  const Drawing drawing = draw_plot(plot);
  const std::string title = escape_markup(plot.title);
  const std::string body = drawing.problem.empty()
                               ? fmt::format(R"(<img alt="{}" src="data:image/svg+xml,{}">)", title,
                                             escape_uri(drawing.svg))
                               : fmt::format(R"(<p class="about">The plot is left out: {}.</p>)",
                                             escape_markup(drawing.problem));
  return fmt::format("<figure><figcaption>{}</figcaption>{}</figure>\n", title, body);
}

std::string article(const Section& section) {
  std::string html = fmt::format(
      "<article class=\"{0}\" id=\"{1}\">\n<h3>{2}{1}</h3>\n<p>{3}</p>\n", name_of(section.outcome),
      escape_markup(section.title), badge(section.outcome), statement(section));
  html += element("<p class=\"about\">", section.about, "</p>") +
          element("<pre>", section.failure, "</pre>") +
          element("<pre class=\"plain\">", section.text, "</pre>") + figure_list(section.figures) +
          "<div class=\"plots\">";
  for (const Plot& plot : section.plots) html += plot_figure(plot);
  return html + "</div>\n" + check_table(section) + "</article>\n";
}

}  // namespace bayescheck::html

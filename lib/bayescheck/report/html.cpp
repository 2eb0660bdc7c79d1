#include <bayescheck/core/text.hpp>
#include <bayescheck/io/escape.hpp>
#include <bayescheck/report/page.hpp>
#include <bayescheck/report/style.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace bayescheck {
namespace {

constexpr std::string_view frame = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>{title}</title>
<style>{style}</style>
</head>
<body>
<header class="{verdict}"><h1>{title}</h1><p>{summary}</p></header>
{failures}{contents}{legend}{topics}</body>
</html>
)";

constexpr std::string_view legend =
    R"(<p class="about">A row of a table shows the worst of its cases.
Its <em>load</em> is the gap as a share of the tolerance, or the observed value as a share of its
bound: the row fails beyond 100%, and the rest is its margin.</p>
)";

std::string badge(Outcome outcome) {
  return fmt::format(R"(<span class="badge {0}">{0}</span>)", name_of(outcome));
}

std::string link(const Section& section) {
  return fmt::format(R"({0}<a href="#{1}">{1}</a>)", badge(section.outcome),
                     escape_markup(section.title));
}

std::string element(const char* start, const std::string& text, const char* end) {
  return text.empty() ? "" : fmt::format("{}{}{}\n", start, escape_markup(text), end);
}

// x_t, e^(a + b) and the like become subscripts and superscripts. Other text is only escaped.
std::string formula(const std::string& text) {
  std::string html;
  for (std::size_t i = 0, done = 0; done < text.size(); ++i) {
    i = std::min(text.find_first_of("_^", i), text.size());
    const bool grouped = i + 1 < text.size() && text[i + 1] == '(';
    const std::size_t end =
        std::min(grouped ? text.find(')', i) : text.find_first_of(" ,.;:·/()", i), text.size());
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
  const bool has_tolerance = check.relation == Relation::close || check.tolerance != 0;
  return fmt::format(
      "<tr class=\"{}\"><td>{}</td><td>{}{}</td><td>{}</td><td>{}</td><td>{}</td></tr>\n",
      check.passed ? "pass" : "fail", label, relations.at(static_cast<std::size_t>(check.relation)),
      to_text(check.predicted, 11), to_text(check.observed, 11),
      has_tolerance ? to_text(check.tolerance, 2) : "", load_bar(check));
}

std::string check_table(const std::vector<Check>& checks) {
  if (checks.empty()) return "";
  std::string html =
      "<div class=\"table\"><table>\n<tr><th>check</th><th>predicted</th><th>observed</th>"
      "<th>tolerance</th><th>load</th></tr>\n";
  for (const Check& check : checks) html += check_row(check);
  return html + "</table></div>\n";
}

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
          check_table(section.checks) + "<div class=\"plots\">";
  for (const Plot& plot : section.plots) html += plot_figure(plot);
  return html + "</div>\n</article>\n";
}

}  // namespace

std::string to_html(const Page& page) {
  const auto& all = page.sections;
  const bool is_long = all.size() > 2;
  std::string failures;
  std::string contents;
  std::string topics;
  for (std::size_t i = 0; i < all.size(); ++i) {
    const Section& section = all[i];
    contents += "<li>" + link(section) + "</li>\n";
    if (is_long && (i == 0 || section.topic != all[i - 1].topic)) {
      topics += element("<h2>", section.topic, "</h2>");
    }
    topics += article(section);
    if (!is_long || section.outcome != Outcome::fail) continue;
    failures +=
        fmt::format("<article class=\"fail\"><h3>{}</h3><p>{}</p>{}</article>\n", link(section),
                    statement(section), element("<pre>", section.failure, "</pre>"));
  }
  const bool has_tables =
      std::ranges::any_of(all, [](const Section& section) { return !section.checks.empty(); });
  return fmt::format(
      frame, fmt::arg("title", escape_markup(page.command + ": " + page.verdict_word)),
      fmt::arg("verdict", name_of(page.verdict)), fmt::arg("style", report_style),
      fmt::arg("summary", escape_markup(page.summary)), fmt::arg("failures", failures),
      fmt::arg("contents", is_long ? "<nav><ul>\n" + contents + "</ul></nav>\n" : ""),
      fmt::arg("legend", has_tables ? legend : ""), fmt::arg("topics", topics));
}

}  // namespace bayescheck

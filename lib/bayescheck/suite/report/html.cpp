#include <bayescheck/core/text.hpp>
#include <bayescheck/io/escape.hpp>
#include <bayescheck/suite/report/gnuplot.hpp>
#include <bayescheck/suite/report/html.hpp>
#include <bayescheck/suite/report/style.hpp>
#include <bayescheck/suite/report/terminal.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace bayescheck {
namespace {

constexpr std::string_view page = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>bayescheck: {verdict}</title>
<style>{style}</style>
</head>
<body>
<header class="{verdict}"><h1>bayescheck: {verdict}</h1><p>{counts}; {settings}</p></header>
{failures}<nav><ul>
{contents}</ul></nav>
<p class="about">A row of a table shows the worst of its cases. Its <em>load</em> is the gap as a share of
the tolerance, or the observed value as a share of its bound: the row fails beyond 100%, and the rest
is its margin. Version {version}.</p>
{topics}</body>
</html>
)";

std::string badge(Outcome outcome) {
  return fmt::format(R"(<span class="badge {0}">{0}</span>)", name_of(outcome));
}

std::string link(const ClaimResult& claim) {
  return fmt::format(R"({0}<a href="#{1}">{1}</a>)", badge(claim.outcome),
                     escape_markup(claim.info.id));
}

std::string failure_text(const ClaimResult& claim) {
  if (claim.outcome != Outcome::fail) return "";
  return fmt::format("<pre>{}</pre>\n", escape_markup(describe_failures(claim)));
}

std::string figure_list(const std::vector<Figure>& figures) {
  std::string items;
  for (const Figure& figure : figures) {
    items += fmt::format("<div><dt>{}</dt><dd>{}</dd></div>\n", escape_markup(figure.label),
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

std::string claim_article(const ClaimResult& claim) {
  const ClaimInfo& info = claim.info;
  std::string html = fmt::format(
      "<article class=\"{0}\" id=\"{1}\">\n<h3>{2}{1}</h3>\n<p>{3}</p>\n"
      "<p class=\"about\">{4} · {5} · {6}{7} · {8:.2f} s</p>\n",
      name_of(claim.outcome), escape_markup(info.id), badge(claim.outcome),
      escape_markup(info.statement), name_of(info.kind), name_of(info.evidence),
      escape_markup(info.source),
      info.golden.empty() ? "" : escape_markup(fmt::format(" · {}", fmt::join(info.golden, ", "))),
      claim.seconds);
  html += failure_text(claim) + figure_list(claim.figures) + check_table(claim.checks) +
          "<div class=\"plots\">";
  for (const Plot& plot : claim.plots) html += plot_figure(plot);
  return html + "</div>\n</article>\n";
}

}  // namespace

std::string to_html(const RunResult& run) {
  std::string failures;
  std::string contents;
  for (const ClaimResult& claim : run.claims) {
    contents += "<li>" + link(claim) + "</li>\n";
    if (claim.outcome != Outcome::fail) continue;
    failures += fmt::format("<article class=\"fail\"><h3>{}</h3><p>{}</p>{}</article>\n",
                            link(claim), escape_markup(claim.info.statement), failure_text(claim));
  }
  std::string topics;
  for (const auto& [topic, part] : run.by_topic()) {
    topics += "<h2>" + escape_markup(topic) + "</h2>\n";
    for (const ClaimResult& claim : part.claims) topics += claim_article(claim);
  }
  return fmt::format(page, fmt::arg("verdict", name_of(run.verdict())),
                     fmt::arg("style", report_style), fmt::arg("counts", describe_counts(run)),
                     fmt::arg("settings", describe_settings(run)), fmt::arg("failures", failures),
                     fmt::arg("contents", contents),
                     fmt::arg("version", escape_markup(run.version)), fmt::arg("topics", topics));
}

}  // namespace bayescheck

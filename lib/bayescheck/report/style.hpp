#pragma once

#include <string_view>

namespace bayescheck {

inline constexpr std::string_view report_style = R"css(
:root { --pass: #11703c; --fail: #b3261e; --skip: #7a5c00; --faint: #5b6470; --rule: #dde1e6; }
* { box-sizing: border-box; }
body { max-width: 76rem; margin: 0 auto; padding: 1.5rem 1rem 4rem; color: #1b1f24; background: #fff;
       font: 15px/1.5 system-ui, sans-serif; overflow-wrap: break-word; }
.pass { --verdict: var(--pass); }
.fail { --verdict: var(--fail); }
.skip, .inconclusive { --verdict: var(--skip); }
header { padding: 1rem 1.25rem; border-radius: 8px; color: #fff; background: var(--verdict); }
h1 { margin: 0; font-size: 1.6rem; }
header p { margin: .25rem 0 0; }
h2 { margin: 2.25rem 0 .5rem; font-size: 1.3rem; }
h3 { margin: 0; font-size: 1.05rem; }
a { color: #0b5cad; text-decoration: none; }
a:hover { text-decoration: underline; }
nav ul { margin: 1.25rem 0 0; padding: 0; list-style: none; columns: 21rem; }
nav li { padding: .1rem 0; break-inside: avoid; }
article { margin: 1rem 0; padding: 1rem; border: 1px solid var(--rule); border-radius: 8px;
          border-left: 4px solid var(--verdict); }
article p { margin: .4rem 0; max-width: 60rem; }
.badge { display: inline-block; min-width: 3rem; margin-right: .5rem; border-radius: 4px; color: #fff;
         background: var(--verdict); font-size: .75rem; font-weight: 600; text-align: center;
         vertical-align: .1em; }
small, .about { color: var(--faint); font-size: .85rem; }
td small { display: block; }
pre { margin: .5rem 0; padding: .75rem; border-radius: 6px; background: #fdf2f1; white-space: pre-wrap; }
pre.plain { overflow-x: auto; background: #f3f5f7; white-space: pre; }
sub, sup { line-height: 0; }
dl { display: flex; flex-wrap: wrap; gap: .5rem; margin: .75rem 0; }
dl div { padding: .4rem .75rem; border-radius: 6px; background: #f3f5f7; }
dt { color: var(--faint); font-size: .85rem; }
dd { margin: 0; font-size: 1.2rem; font-weight: 600; }
.table { overflow-x: auto; }
table { width: 100%; min-width: 44rem; border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: .3rem .5rem; border-bottom: 1px solid var(--rule); text-align: right;
         vertical-align: top; white-space: nowrap; }
th { color: var(--faint); font-size: .85rem; }
th:first-child, td:first-child { width: 50%; padding-left: 0; text-align: left; white-space: normal; }
tr.fail { color: var(--fail); font-weight: 600; }
summary { color: var(--faint); font-size: .85rem; font-weight: 400; cursor: pointer; }
.load { display: inline-block; width: 3rem; height: .5rem; margin-left: .5rem; background: var(--rule); }
.load span { display: block; height: 100%; background: var(--verdict); }
.plots { display: flex; flex-wrap: wrap; gap: 1rem; }
figure { width: 560px; max-width: 100%; margin: 1rem 0 0; }
figcaption { font-weight: 600; }
img { width: 100%; }
)css";

}  // namespace bayescheck

// The style sheet of the HTML report.

#ifndef HIPSHIFT_REPORT_HTMLSTYLE_H
#define HIPSHIFT_REPORT_HTMLSTYLE_H

namespace hipshift {

constexpr const char *HtmlStyle = R"css(
:root { color-scheme: light dark; --page: #fff; --ink: #1c2128; --soft: #59636e; --rule: #d8dee4;
  --panel: #f6f8fa; --auto: #2f7fc1; --review: #d9a21b; --manual: #c93c37; --old: #ffebe9;
  --old-mark: #ffc1bc; --new: #e3f9e8; --new-mark: #a8ecba; --note-mark: #fae7a8; }
@media (prefers-color-scheme: dark) {
  :root { --page: #0f1318; --ink: #e6edf3; --soft: #9aa5b1; --rule: #303842; --panel: #171d25;
    --auto: #58a6e6; --manual: #f0716b; --old: #33191b; --old-mark: #70292a; --new: #14281c;
    --new-mark: #1f5a30; --note-mark: #5c4712; } }
* { box-sizing: border-box; }
body { margin: 0 auto; max-width: 76rem; padding: 1.5rem 1rem 4rem; background: var(--page);
  color: var(--ink); font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { font-size: 1.6rem; margin: 0; }
h2 { font-size: 1.15rem; margin: 2.2rem 0 .6rem; }
a { color: inherit; }
nav a { margin-right: 1rem; white-space: nowrap; display: inline-block; }
nav, .soft, th, footer { color: var(--soft); }
footer { margin-top: 3rem; }
code, pre { font: 13px/1.45 ui-monospace, monospace; }
pre { margin: 0; padding: .3rem .6rem; white-space: pre-wrap; tab-size: 4; }
.tiles { display: grid; grid-template-columns: repeat(auto-fit, minmax(10rem, 1fr)); gap: .8rem;
  margin: 1.2rem 0; }
.tiles div { background: var(--panel); border-radius: 8px; padding: .7rem 1rem; }
.tiles b { display: block; font-size: 1.7rem; line-height: 1.25; }
.bar { display: flex; gap: 2px; height: .8rem; }
.bar.whole { height: 1.7rem; }
.bar i { min-width: 4px; border-radius: 2px; }
.legend span { display: inline-block; margin-right: 1.2rem; }
.legend i { display: inline-block; width: .7rem; height: .7rem; margin-right: .35rem; }
i.auto { background: var(--auto); }
i.review { background: var(--review); }
i.manual { background: var(--manual); }
table { width: 100%; border-collapse: collapse; }
th { font-weight: 500; white-space: nowrap; }
th, td { padding: .3rem .5rem; border-bottom: 1px solid var(--rule); text-align: left; }
.count { text-align: right; width: 1%; white-space: nowrap; font-variant-numeric: tabular-nums; }
td.chart { width: 40%; }
details { margin: .45rem 0; border: 1px solid var(--rule); border-radius: 6px; overflow: hidden; }
details.error { border-left: 4px solid var(--manual); }
details.warning { border-left: 4px solid var(--review); }
summary { padding: .45rem .7rem; background: var(--panel); cursor: pointer; }
details > p, .place { margin: 0; padding: .45rem .7rem; }
.place { border-top: 1px solid var(--rule); }
.sites { scroll-margin-top: 3rem; }
.sides b { padding: .15rem .7rem; font-size: .85rem; }
.site { display: grid; grid-template-columns: 1fr 1fr; border-top: 1px solid var(--rule); }
.site > .soft { grid-column: 1 / -1; padding: .15rem .7rem; font-size: .85rem; }
.before { background: var(--old); }
.after { background: var(--new); }
mark { color: inherit; background: var(--old-mark); border-radius: 2px; }
.warning mark { background: var(--note-mark); }
.after mark { background: var(--new-mark); }
@media (max-width: 44rem) {
  .site { grid-template-columns: 1fr; }
  .before { border-left: 4px dotted var(--old-mark); }
  .after { border-left: 4px solid var(--new-mark); }
  .chart, .sides, pre:empty { display: none; } }
)css";

} // namespace hipshift

#endif

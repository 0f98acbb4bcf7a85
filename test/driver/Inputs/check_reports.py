"""Checks the reports that scan.test made in the current folder."""

import json
import re
from pathlib import Path

report = json.loads(Path("report.json").read_text(encoding="utf-8"))
summary = report["summary"]
assert report["version"] == 1 and summary["errors"] == 1
assert summary["changes"] == sum(rule["changes"] for rule in report["rules"])
assert summary["automaticPercent"] == 1000 * summary["changes"] // (summary["changes"] + 1) / 10
[error] = [each for each in report["diagnostics"] if each["severity"] == "error"]
assert (error["path"], error["line"], error["column"]) == ("main.cu", 7, 3)
[link] = report["deviceLinks"]
assert (link["target"], link["use"]["path"], link["definition"]["path"]) == ("app", "main.cu", "twice.cu")
sites = {file["path"]: file["sites"] for file in report["files"]}
[site] = [each for each in sites["main.cu"] if each["line"] == 6]
assert (site["before"], site["after"]) == ("  cudaDeviceSynchronize();\n", "  hipDeviceSynchronize();\n")
assert site["rules"] == ["api-name"]
assert sites['<b>"x".cu'][-1]["after"].endswith("</script> \ufffd\n")

log = json.loads(Path("report.sarif").read_text(encoding="utf-8"))
[run] = log["runs"]
[result] = [each for each in run["results"] if each["level"] == "error"]
assert log["version"] == "2.1.0" and len(run["results"]) == len(report["diagnostics"])
rule = run["tool"]["driver"]["rules"][result["ruleIndex"]]
assert rule["id"] == result["ruleId"] == error["rule"] and rule["fullDescription"]["text"]
place = result["locations"][0]["physicalLocation"]
assert place["artifactLocation"] == {"uri": "main.cu", "uriBaseId": "SRCROOT"}
assert place["region"] == {"startLine": 7, "startColumn": 3, "endLine": 7, "endColumn": 35}
assert run["originalUriBaseIds"]["SRCROOT"]["uri"] == Path("src").resolve().as_uri() + "/"

page = Path("report.html").read_text(encoding="utf-8")
assert f"{summary['automaticPercent']}%" in page and "<mark>hipDeviceSynchronize</mark>" in page
assert not re.search(r'<script|<link|<img|url\(|href="[^#]', page)
for anchor in re.findall(r'href="#([^"]+)"', page):
    assert f'id="{anchor}"' in page, anchor

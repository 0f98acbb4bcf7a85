"""applies.py HIPSHIFT FOLDER ID...: fails unless a port of FOLDER edits or reports under each rule id."""

import json
import subprocess
import sys


def main(hipshift: str, folder: str, *wanted: str) -> None:
    report = subprocess.run([hipshift, "scan", folder, "--format", "json"], stdout=subprocess.PIPE, check=True)
    applied = {rule["id"] for rule in json.loads(report.stdout)["rules"]}
    if missing := set(wanted) - applied:
        sys.exit(f"not applied: {' '.join(sorted(missing))}; applied: {' '.join(sorted(applied))}")


main(*sys.argv[1:])

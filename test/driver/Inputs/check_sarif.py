"""Usage: check_sarif.py LOG... Checks logs against sarif_om, whose classes are generated from SARIF's schema."""

import json
import os
import sys
from pathlib import Path
from typing import Any

import attr
import sarif_om as om

# The class of each member that holds objects.
CLASSES = {
    "runs": om.Run, "tool": om.Tool, "driver": om.ToolComponent, "rules": om.ReportingDescriptor, "results": om.Result,
    "shortDescription": om.MultiformatMessageString, "fullDescription": om.MultiformatMessageString,
    "help": om.MultiformatMessageString, "message": om.Message, "locations": om.Location,
    "relatedLocations": om.Location, "physicalLocation": om.PhysicalLocation, "artifactLocation": om.ArtifactLocation,
    "region": om.Region,
}


def check(members: dict[str, Any], kind: Any) -> None:
    """The constructor refuses an object that lacks a required member."""
    names = {field.metadata["schema_property_name"]: field.name for field in attr.fields(kind)}
    kind(**{names[key]: value for key, value in members.items()})
    for key, value in members.items():
        if key == "originalUriBaseIds":
            check(value["SRCROOT"], om.ArtifactLocation)
        elif isinstance(value, (dict, list)):
            for each in value if isinstance(value, list) else [value]:
                check(each, CLASSES[key])
        elif kind is om.Region:
            assert value >= 1, members
        elif key == "level":
            assert value in ("error", "warning")


for path in sys.argv[1:]:
    log = json.loads(Path(path).read_text(encoding="utf-8"))
    check(log, om.SarifLog)
    if schema := os.environ.get("HIPSHIFT_SARIF_SCHEMA"):
        import jsonschema
        jsonschema.validate(log, json.loads(Path(schema).read_text()), format_checker=jsonschema.FormatChecker())
        print(f"{path} is valid by the schema")

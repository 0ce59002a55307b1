"""SARIF 2.1.0."""

import hashlib
import json
import os
from pathlib import Path
from urllib.parse import quote

from derivations.diagnostics.check_result import CheckResult
from derivations.reports.annotations import RULE_DESCRIPTIONS, Annotation, iter_annotations
from derivations.reports.options import Options
from derivations.version import __version__

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)


def render_sarif(result: CheckResult, options: Options) -> str:
    rules = [
        {"id": name, "shortDescription": {"text": text}} for name, text in RULE_DESCRIPTIONS.items()
    ]
    run = {
        "tool": {"driver": {"name": "derivations", "version": __version__, "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "results": list(map(_serialize_annotation, iter_annotations(result, options))),
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=1) + "\n"


def _serialize_annotation(annotation: Annotation) -> dict[str, object]:
    path = Path(annotation.location.path)
    uri = path.as_uri() if path.is_absolute() else quote(os.fsencode(path.as_posix()))
    region = {"startLine": annotation.location.line, "startColumn": annotation.location.column}
    # Braces would be placeholders (§3.11.5), and [text](target) a link (§3.11.6). Outside a link
    # there is no escape for a bracket, so a space breaks it.
    text = annotation.message.replace("{", "{{").replace("}", "}}").replace("](", "] (")
    digest = hashlib.sha256(annotation.fingerprint.encode(errors="replace")).hexdigest()
    return {
        "ruleId": annotation.rule,
        "level": annotation.level,
        "message": {"text": text},
        "locations": [{"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}],
        "partialFingerprints": {"formula/v1": digest},
    }

"""JSON with one record on a line, which diffs well and is much quicker to write than fully indented JSON."""

from __future__ import annotations

import json


def dumps(value: object, depth: int) -> str:
    """`value` with its outer `depth` levels spread over lines."""
    return _spread(value, depth, "\n") + "\n"


def _spread(value: object, depth: int, newline: str) -> str:
    inner = newline + "  "
    if depth and value and isinstance(value, dict):
        members = (f"{json.dumps(key)}: {_spread(item, depth - 1, inner)}" for key, item in value.items())
        return f"{{{inner}{f',{inner}'.join(members)}{newline}}}"
    if depth and value and isinstance(value, list):
        return f"[{inner}{f',{inner}'.join(_spread(item, depth - 1, inner) for item in value)}{newline}]"
    return json.dumps(value)

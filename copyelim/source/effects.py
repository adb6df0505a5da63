"""The user's table of what their own ops do to memory."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from copyelim.errors import CopyelimError
from copyelim.options import OpEffects

_FLAGS = ("any-layout", "any-alignment")
_KEYS = ("reads", "writes", "overwrites", "views", *_FLAGS)
_OP_NAME = re.compile(r"[A-Za-z_][\w$]*\.[\w$.]+")


def parse_effects(table: Mapping[str, Any]) -> tuple[OpEffects, ...]:
    """Validate the `ops` table of the settings."""
    if not isinstance(table, Mapping):
        raise CopyelimError('`ops` must hold one table for each op, as in [ops."my.op"]')
    return tuple(_parse_op(op, entry) for op, entry in table.items())


def _parse_op(op: str, entry: Any) -> OpEffects:
    place = f'[ops."{op}"]'
    if not _OP_NAME.fullmatch(op):
        raise CopyelimError(f'{place}: an op is named with its dialect and in quotes, as in [ops."my.op"]')
    if not isinstance(entry, Mapping):
        raise CopyelimError(f"{place} must be a table with the keys {', '.join(_KEYS)}")
    values = {key.replace("_", "-"): value for key, value in entry.items()}
    for key in values:
        if key not in _KEYS:
            raise CopyelimError(f"{place}: unknown key `{key}`; the keys are {', '.join(_KEYS)}")
    reads, writes, overwrites = (_operands(values.get(key, []), f"{place}: `{key}`") for key in _KEYS[:3])
    if both := set(reads) & set(overwrites):
        raise CopyelimError(
            f"{place}: operand {min(both)} is in both `reads` and `overwrites`; list it in `reads` and `writes`"
        )
    flags = [_flag(values.get(key, False), f"{place}: `{key}`") for key in _FLAGS]
    return OpEffects(op, reads, writes, overwrites, _views(values.get("views", []), place), *flags)


def _flag(value: Any, place: str) -> bool:
    if not isinstance(value, bool):
        raise CopyelimError(f"{place} must be true or false")
    return value


def _is_index(value: Any) -> bool:
    return type(value) is int and value >= 0


def _operands(value: Any, place: str) -> tuple[int, ...]:
    if not isinstance(value, list | tuple) or not all(map(_is_index, value)):
        raise CopyelimError(f"{place} must be a list of operand numbers, counting from 0, such as [0, 1]")
    return tuple(sorted(set(value)))


def _views(value: Any, place: str) -> tuple[tuple[int, int], ...]:
    def is_view(view: Any) -> bool:
        return isinstance(view, Mapping) and set(view) == {"result", "operand"} and all(map(_is_index, view.values()))

    if not isinstance(value, list | tuple) or not all(map(is_view, value)):
        raise CopyelimError(f"{place}: `views` must be a list such as [{{ result = 0, operand = 0 }}]")
    views = tuple((view["result"], view["operand"]) for view in value)
    if len(dict(views)) < len(views):
        raise CopyelimError(f"{place}: `views` lists a result twice")
    return views

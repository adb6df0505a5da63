"""Apply the table of spellings.

An entry is used when the installed bindings reject its sample but accept it respelled, so no version number is ever
compared.
"""

from __future__ import annotations

import contextlib
import functools
import re
from collections.abc import Callable, Iterator

from copyelim.source import scan, sites
from copyelim.source.bindings import Bindings
from copyelim.source.draft import Draft, Edit
from copyelim.source.spellings import SPELLINGS, Spelling

_NAME_PART = re.compile(r"\.([a-z_]\w*)")


def respellings(draft: Draft, bindings: Bindings) -> Iterator[Edit]:
    """The edits that put `draft` in the spelling of `bindings`."""
    return iter(_edits(draft, lambda spelling: is_used(spelling, bindings)))


@functools.cache
def is_used(spelling: Spelling, bindings: Bindings) -> bool:
    """Whether the bindings reject the sample, and accept it respelled. That may take other entries too."""
    if not _is_rejected(spelling, bindings):
        return False
    sample = Draft(spelling.module)
    return bindings.accepts(sample.edited(_edits(sample, lambda other: _is_rejected(other, bindings))).text)


@functools.cache
def _is_rejected(spelling: Spelling, bindings: Bindings) -> bool:
    return spelling.crashes or not bindings.accepts(spelling.module)


def _edits(draft: Draft, wanted: Callable[[Spelling], bool]) -> list[Edit]:
    parts = set(_NAME_PART.findall(draft.code))  # One pass over the text rules out most entries.
    edits: list[Edit] = []
    for spelling in SPELLINGS:
        for name in spelling.ops:
            if parts.issuperset(name.split(".")[1:]) and name in draft.code and wanted(spelling):
                with contextlib.suppress(scan.Malformed):
                    for site in sites.find(draft, name):
                        edits += spelling.respell(site)
    return list(dict.fromkeys(edits))  # Two entries may agree on an edit.

"""Why a copy that bufferization makes is not prevented."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from copyelim.ir.nodes import Op

CONFLICT = "tensor-conflict"
READ_ONLY = "read-only-source"
UNSEEN = "unseen-destination"
OVERLAP = "destination-in-use"
LAYOUT = "tensor-layout"
STRIDED = "strided-destination"
EXPLICIT = "explicit-tensor-copy"
KEPT = "kept"
LIMIT = "limit"
DIFFERENTIATED = "differentiated"
OPAQUE = "unknown-op"
UNBUFFERIZABLE = "not-bufferizable"

REASONS = {
    CONFLICT: """An op updates a tensor whose old value is read later, so bufferization copies the tensor first.

The witness names the definition, the write and the later read. Moving the read above the write avoids the copy.""",
    READ_ONLY: """An op updates a tensor whose buffer must not be written, so bufferization copies the tensor first.

Constants are read-only. So are a `bufferization.to_tensor` without `writable`, an argument with
`bufferization.writable = false`, and every tensor argument when function boundaries are not bufferized.""",
    UNSEEN: """A tensor is moved to a destination that its producer never saw, and cannot be given.

The source may be an argument or part of a larger tensor, it may already be computed in another destination, or its old
buffer may still be needed. The message says which.""",
    OVERLAP: """The destination cannot be written earlier, because memory that may overlap it is still in use.

For memref arguments, `--distinct-args` or a `restrict` on the `materialize_in_destination` rules the overlap out.
`--bufferize` can test for it at run time.""",
    LAYOUT: """A reshape, a call, a return or a yield needs its tensor in another buffer than the one it has.

A strided slice cannot be collapsed or passed as a plain memref, and a loop must hand on the buffer it received.""",
    STRIDED: """Computing the source in its destination would cost the producer its unit innermost stride.

The copy scatters a contiguous result, which is usually faster than computing it scattered. A concatenation also
stays where its reader would miss the cache at the pitch of one of the parts.""",
    EXPLICIT: """The tensor IR asks for the copy: to pack a tile, to take a snapshot or to change memory space.

That covers a `nofold` pad, an `alloc_tensor` with `copy` or `memory_space`, and a `linalg.copy` with attributes.""",
    UNBUFFERIZABLE: """One-Shot Bufferize has no model of an op, or rejects the function, so copies are unknown.

An unknown op in `ins(...) outs(...)` form is taken to update its `outs` in place. Any other is taken to read and write
every tensor operand.""",
}


class Blocked(Exception):
    """A rewrite cannot go on. Without a message, it does not apply, and there is nothing to tell the user."""

    def __init__(self, message: str = "", reason: str = UNSEEN, at: Op | None = None, help: str | None = None) -> None:
        self.message = message
        self.reason = reason
        self.at = at
        """The op that stands in the way."""
        self.help = help

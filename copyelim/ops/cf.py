"""The cf dialect."""

from __future__ import annotations

from copyelim.ops.registry import BRANCHES, MODELS, nothing

MODELS["cf.br"] = MODELS["cf.cond_br"] = nothing
MODELS["cf.assert"] = lambda op, builder: builder.abort(op)
BRANCHES["cf.br"] = lambda op: [op.operands]
BRANCHES["cf.cond_br"] = lambda op: op.segments()[1:]

"""What the bindings say about the memory effects of ops that we have no model for."""

from __future__ import annotations

import functools
from typing import Any

from copyelim.ir.nodes import Op
from copyelim.options import OpEffects
from copyelim.source.reader import Parsed


class StatedEffects:
    """Asks `MemoryEffectsOpInterface`, which IREE's bindings expose from 3.12 on."""

    def __init__(self, parsed: Parsed) -> None:
        self.parsed = parsed
        self.ir = parsed.bindings.ir

    def of(self, op: Op) -> OpEffects | None:
        """None unless the op only reads and writes its own operands."""
        if not hasattr(getattr(self.ir, "MemoryEffectsOpInterface", None), "get_effects"):
            return None
        twins = self._by_name.get(op.name, {})
        if isinstance(twins, list):
            twins = self._by_name[op.name] = {str(twin.location).removeprefix("loc("): twin for twin in twins}
        try:
            twin = twins[op.location]
            effects = self.ir.MemoryEffectsOpInterface(twin, context=twin.context).get_effects()
        except (KeyError, ValueError):  # It does not have the interface.
            return None
        kinds, operands = (self.ir.MemoryEffect.Read, self.ir.MemoryEffect.Write), list(twin.operands)
        if not all(
            effect.effect in kinds and effect.value is not None and effect.value in operands for effect in effects
        ):
            return None
        reads, writes = (
            tuple(
                index
                for index, value in enumerate(operands)
                if any(e.effect == kind and e.value == value for e in effects)
            )
            for kind in kinds
        )
        return OpEffects(op.name, reads, writes)

    @functools.cached_property
    def _by_name(self) -> dict[str, list[Any] | dict[str, Any]]:
        """The bindings' ops. Those of a name are indexed by location when it is first asked about."""
        found: dict[str, Any] = {}

        def visit(operation: Any) -> Any:
            found.setdefault(operation.name, []).append(operation)
            return self.ir.WalkResult.ADVANCE

        self.parsed.module.operation.walk(visit)
        return found

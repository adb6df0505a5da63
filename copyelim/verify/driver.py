"""From two texts to a verdict on each function."""

from __future__ import annotations

from copyelim.options import Options
from copyelim.verify.outcome import FunctionCheck, Outcome, Verification


def verify(
    before: str,
    after: str,
    *,
    options: Options = Options(),  # noqa: B008
    toolchain: str | None = None,
    seed: int = 0,
    timeout: float = 60,
    timed: bool = False,
) -> Verification:
    """Run both versions of a module on the same inputs. `toolchain` is an `mlir-opt` program or its directory."""
    return Verification((FunctionCheck("module", Outcome.NOT_CHECKED, "native execution is not built yet"),))

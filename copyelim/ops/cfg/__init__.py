"""Give control-flow graphs the loops and branches that the rules understand.

`lift` turns the blocks of a region into nested `scf` ops before the analysis, and `lower` turns those into blocks again
before the text is patched. So a program gets the same verdicts before and after `convert-scf-to-cf`.
"""

from copyelim.ops.cfg.lift import Lifted, lift
from copyelim.ops.cfg.lower import lower

__all__ = ["Lifted", "lift", "lower"]

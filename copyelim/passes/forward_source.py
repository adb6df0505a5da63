"""Lets the readers of a temporary use the buffer that it was copied from.

```mlir
%tmp = memref.alloc()                       // removed
memref.copy %a, %tmp                        // removed
linalg.add ins(%tmp, %b) outs(%c)           // becomes ins(%a, %b)
```

1. The target is a buffer of this function that has not escaped, and every op that uses the copied value goes
   through a view that can be made of the source instead. Other values that the buffer holds later stay where
   they are.
2. Nothing writes the source while the copied value is still needed, but for an op that reads each element just
   before it writes it. A free of the source is moved down.
3. If the temporary is written, nothing needs the source's old value afterwards.
4. No other iteration of an enclosing parallel loop touches what is now used in place.
5. The copy is no transfer and no packing, and no compute op loses its unit stride.
"""

from __future__ import annotations

from copyelim.passes import merge
from copyelim.passes.verdict import Answer, Attempt, Plan


def find(attempt: Attempt) -> Answer:
    answer = merge.target_into_source(attempt)
    return None if isinstance(answer, Plan) and merge.copies_back(answer, attempt.copy) else answer

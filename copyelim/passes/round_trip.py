"""Updates a buffer in place, where it was copied out, updated and copied back.

```mlir
memref.copy %tile, %tmp                     // removed
linalg.matmul ins(%a, %b) outs(%tmp)        // becomes outs(%tile)
memref.copy %tmp, %tile                     // removed
```

The conditions are those of `forward-source`. The copy back is what makes the old value of the buffer unneeded.
An op between the two copies that reads the buffer itself, at any other index than the one being written, keeps
both.
"""

from __future__ import annotations

from copyelim.passes import merge
from copyelim.passes.verdict import Answer, Attempt, Plan


def find(attempt: Attempt) -> Answer:
    answer = merge.target_into_source(attempt)
    return answer if isinstance(answer, Plan) and merge.copies_back(answer, attempt.copy) else None

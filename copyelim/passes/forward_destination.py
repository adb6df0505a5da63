"""Builds a value where it is copied to, and not in a temporary.

```mlir
%tmp = memref.alloc()                       // removed
linalg.add ins(%a, %b) outs(%tmp)           // becomes outs(%inner)
%padded = memref.alloc()                    // these three move above the linalg.add
linalg.fill ins(%zero) outs(%padded)
%inner = memref.subview %padded[1] [8] [1]
memref.copy %tmp, %inner                    // removed
```

1. The source is a buffer of this function that has not escaped, and every op that makes or uses the value goes
   through a view that can be made of the target instead. Reshapes before the copy are inverted. Several copies
   that together move a whole buffer, as in a growing concatenation, count as one.
2. The target can exist before the first of those ops. Its allocation, views and sizes move up, and so does a fill
   or copy that would otherwise get in the way.
3. From then on nothing needs the target's old value, but for an op that reads each element just before it writes
   it; and neither buffer is written while the other's value is still needed.
4. No write moves above a check that may be guarding it, and no two iterations of a parallel loop come to share
   memory.
5. The copy is no transfer, no compute op loses its unit stride, and peak memory rises by no more than the copy's
   size.
"""

from __future__ import annotations

from copyelim.passes import merge
from copyelim.passes.verdict import Answer, Attempt


def find(attempt: Attempt) -> Answer:
    return merge.source_into_target(attempt)

"""Removes a copy of memory onto itself.

```mlir
%a = memref.subview %buffer[%i] [4] [1]
%b = memref.subview %buffer[%i] [4] [1]
memref.copy %a, %b                          // removed
```

Both sides must mean the same element at every index. They may be different values: equal views, casts, reshapes
that undo each other, or results of loops and branches that always give the same memref.
"""

from __future__ import annotations

from copyelim.alias.region import same_mapping
from copyelim.passes.verdict import Answer, Attempt, Note, Plan


def find(attempt: Attempt) -> Answer:
    copy = attempt.copy
    if copy.read.root is not copy.write.root or not same_mapping(copy.read.region, copy.write.region):
        return None
    return Plan(Note("both sides are the same elements of {0}", copy.read.root), lambda editor: editor.remove(copy))

"""What a program promises and no run can check. A mutant that breaks such a promise proves nothing."""

import re

from mutants.tree import parse, walk


def promises_disjointness(text):
    """Whether operands are promised not to overlap, other than by the caller of the program."""
    return bool(re.search(r'"memref\.distinct_objects"|llvm\.noalias.*sym_name = "p_(?!main")', text))


def uses_behind_tensors(text):
    """How often a buffer is used once a tensor stands for it or for an alias."""
    if "restrict" not in text and "to_tensor" not in text:
        return 0
    roots, taken, count = {}, set(), 0
    for op in walk(parse(text)):
        buffers = [value.name for value in op.operands if value.type.startswith("memref")]
        used = set().union(*(roots.get(name, {name}) for name in buffers))
        count += bool(used & taken)
        for value in (*op.results, *(value for region in op.regions for value in region[0].arguments)):
            roots[value.name] = used | {value.name}
        if op.name == "bufferization.to_tensor" or "restrict" in op.head:
            taken |= used
    return count

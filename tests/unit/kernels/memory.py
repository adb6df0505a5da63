"""The simulator's memory, which notes every pair of accesses that nothing orders."""

import itertools
import math
from collections import defaultdict
from dataclasses import dataclass, field, replace
from typing import NamedTuple


class Agent(NamedTuple):
    """Who makes an access, and when."""

    launch: int = 0
    """Counts the starts and ends of kernels."""
    group: int = 0
    thread: int = 0
    barriers: tuple = (0, 0)
    """How many it has passed, for workgroup memory and for other memory."""
    iterations: tuple = ()
    """For each parallel loop that it is in and that no thread is mapped to, that run of it and the iteration."""

    def is_concurrent(self, other, in_workgroup_memory):
        if self.launch == other.launch and self.group != other.group:
            return True
        if self.launch == other.launch and self.thread != other.thread:
            return self.barriers[not in_workgroup_memory] == other.barriers[not in_workgroup_memory]
        return any(a[0] == b[0] and a[1] != b[1] for a, b in zip(self.iterations, other.iterations, strict=False))


@dataclass(eq=False)
class Storage:
    """A buffer. A cell without a value is uninitialised, which reads as None."""

    name: str
    races: set | None
    """Where to note races. They do not depend on the schedule, so most runs leave that out."""
    cells: dict = field(default_factory=dict)
    in_workgroup_memory: bool = False
    log: dict = field(default_factory=lambda: defaultdict(set))

    def touch(self, address, label, agent, writes, value=None):
        if self.races is None:
            return
        entry = label, writes, repr(value), agent
        if entry in self.log[address]:
            return
        for other_label, other_writes, other_value, other in self.log[address]:
            # All threads run the same store.
            is_repeated = value is not None and (other_label, other_writes, other_value) == entry[:3]
            if (writes or other_writes) and not is_repeated and agent.is_concurrent(other, self.in_workgroup_memory):
                # An op that races with itself does so on whichever buffer it is given.
                where = "" if label == other_label else self.name
                self.races.add((where, *sorted([(label, _verb(writes)), (other_label, _verb(other_writes))])))
        self.log[address].add(entry)


def _verb(writes):
    return "writes" if writes else "reads"


def row_major(sizes):
    return tuple(math.prod(sizes[axis + 1 :]) for axis in range(len(sizes)))


def points(sizes):
    return itertools.product(*map(range, sizes))


@dataclass(frozen=True)
class Ref:
    """A memref."""

    storage: Storage
    sizes: tuple
    strides: tuple
    offset: int = 0

    def holds(self, at):
        return all(0 <= index < size for index, size in zip(at, self.sizes, strict=True))

    def address(self, at):
        address = self.offset
        for index, size, stride in zip(at, self.sizes, self.strides, strict=True):
            assert 0 <= index < size, f"{at} is outside {self.storage.name}{list(self.sizes)}"
            address += index * stride
        return address

    def read(self, at, label, agent):
        address = self.address(at)
        self.storage.touch(address, label, agent, False)
        return self.storage.cells.get(address)

    def write(self, at, value, label, agent):
        address = self.address(at)
        self.storage.touch(address, label, agent, True, value)
        self.storage.cells[address] = value

    def slice(self, offsets, sizes, steps, rank):
        offset = self.offset + sum(start * stride for start, stride in zip(offsets, self.strides, strict=True))
        dims = [(size, stride * step) for size, stride, step in zip(sizes, self.strides, steps, strict=True)]
        while len(dims) > rank:
            dims.remove(next(dim for dim in dims if dim[0] == 1))
        return replace(self, sizes=tuple(d[0] for d in dims), strides=tuple(d[1] for d in dims), offset=offset)

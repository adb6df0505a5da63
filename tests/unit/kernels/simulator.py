"""An interpreter for small kernels and parallel loops. It shares the product's reader, and none of its analysis.

Each thread is a generator that pauses after every op on memory, and at barriers. A schedule says who goes on.
"""

import itertools
import math
import random
import re
from collections import Counter
from dataclasses import dataclass, field, replace

import numpy as np

from copyelim.ir.syntax import integers, split_list
from copyelim.options import Options
from copyelim.source.load import load
from copyelim.source.reader import read
from copyelim.source.spans import Spans

from .memory import Agent, Ref, Storage, points, row_major
from .values import apply, compute, mixed, shape_of

SCHEDULES = "forwards", "backwards", "lockstep", "random"
GROUPS = 2
"""How many workgroups share a grid that the kernel does not state. Each then runs several iterations of its loop."""
_ALIASES = "cast", "assume_alignment", "fat_raw_buffer_cast"


class Module:
    def __init__(self, text):
        parsed = read(text, "<kernel>", Options(), 1)
        self.top, spans = load(parsed.module), Spans(parsed)
        ops = list(self.top.walk())
        self.functions = {op.attrs["sym_name"].strip('"'): op for op in ops if op.name in ("func.func", "gpu.func")}
        self.name = lambda value: spans.name(value) or ""
        self.labels = {op: self._label(op) for op in ops if any("memref" in value.type for value in op.operands)}

    def _label(self, op):
        """What an op is known by in both versions of a kernel: all that a rewrite leaves alone."""
        values = [*op.results, *op.operands[:1], *(r for inner in list(op.walk())[1:2] for r in inner.results)]
        return " ".join([op.name, *(self.name(value) for value in values if not value.type.startswith("memref"))])


@dataclass
class Run:
    """One execution of a module's last function."""

    module: Module
    schedule: str
    dice: random.Random
    constants: tuple = ()
    """The scalar arguments, or IREE's push constants."""
    visible: dict = field(default_factory=dict)
    races: set | None = None
    workgroup_memory: dict = field(default_factory=dict)
    serial: itertools.count = field(default_factory=itertools.count)

    def start(self):
        function = list(self.module.functions.values())[-1]
        signature = split_list(re.match(r"\((.*)\) ->", function.attrs["function_type"])[1])
        scalars, host = iter(self.constants), Thread(self, Agent(), {})
        for value in function.body.args[: len(signature)]:
            is_memref = value.type.startswith("memref")
            host.values[value] = self.outside(value.index, value, shape_of(value.type)) if is_memref else next(scalars)
        stated = re.search(r"known_block_size = array<i32: (.*?)>|workgroup_size = \[(.*?)\]", function.raw)
        grid = re.search(r"known_grid_size = array<i32: (.*?)>", function.raw)
        if stated or any(op.name.startswith("hal.") for op in function.walk()):
            block = integers(stated[1] or stated[2]) if stated else (1, 1, 1)
            self.launch(host, function.body, integers(grid[1]) if grid else (GROUPS, 1, 1), block)
        else:
            assert all(pause is None for pause in host.block(function.body))
        return self

    def outside(self, key, value, sizes):
        """An argument or a binding, with contents of its own."""
        if key not in self.visible:
            cells = {at: float((7 * at + 13 * key) % 23) / 4 for at in range(math.prod(sizes))}
            self.visible[key] = Storage(self.module.name(value), self.races, cells)
        return Ref(self.visible[key], tuple(sizes), row_major(sizes))

    def ordered(self, items):
        items = list(items)
        if self.schedule == "random":
            self.dice.shuffle(items)
        return items[::-1] if self.schedule == "backwards" else items

    def launch(self, host, body, grid, block):
        number = next(self.serial) + 1
        for group, group_id in self.ordered(enumerate(points(grid))):
            threads = []
            for index, thread_id in enumerate(points(block)):
                thread = Thread(self, Agent(number, group, index, iterations=host.agent.iterations), dict(host.values))
                thread.geometry = {"block_id": group_id, "thread_id": thread_id, "grid_dim": grid, "block_dim": block}
                if body.owner.name == "gpu.launch":
                    thread.values.update(zip(body.args, (*group_id, *thread_id, *grid, *block), strict=False))
                for value in body.args:
                    if value not in thread.values:
                        thread.values[value] = thread.allocate(value, ())
                threads.append(thread.block(body))
            while threads:
                threads = self._until_barrier(self.ordered(threads), threads)
        host.agent = host.agent._replace(launch=-number)

    def _until_barrier(self, running, threads):
        reached = set()
        while running:
            thread = running.pop(self.dice.randrange(len(running)) if self.schedule == "random" else 0)
            pause = next(thread, "end")
            if pause is None:
                running.insert(len(running) if self.schedule == "lockstep" else 0, thread)
            else:
                reached.add(pause)
        assert len(reached) == 1, "the threads wait at different barriers"
        return [] if reached == {"end"} else threads


class Thread:
    def __init__(self, run, agent, values):
        self.run = run
        self.agent = agent
        self.values = values
        self.geometry = {}
        self.allocations = Counter()
        self.pending = []

    def block(self, block, arguments=()):
        self.values.update(zip(block.args, arguments, strict=False))
        for op in block:
            args = [self.values[operand] for operand in op.operands]
            if op is block.last:
                return args
            name = op.name.removeprefix("masked__").rpartition(".")[2]
            if control := getattr(self, f"_run_{name}", None):
                results = yield from control(op, args)
            elif action := getattr(self, f"_do_{name}", None):
                results = action(op, args)
                yield None
            else:
                results = self._value(op, name, args)
            self.values.update(zip(op.results, results or (), strict=False))
        return None

    def _value(self, op, name, args):
        if name in self.geometry:
            return [self.geometry[name]["xyz".index(op.attrs["dimension"].rstrip(">")[-1])]]
        if op.name == "hal.interface.workgroup.id":
            return [self.geometry["block_id"][integers(op.attrs["dimension"])[0]]]
        if name in ("alloc", "alloca"):
            return [self.allocate(op.result, args)]
        if name == "subspan":
            dynamic = iter(args[1:])
            sizes = [size or next(dynamic) for size in shape_of(op.result.type)]
            return [self.run.outside(integers(op.attrs["binding"])[0], op.result, sizes)]
        if name == "subview":
            dynamic = iter(args[1:])
            entries = [mixed(op.attrs[f"static_{part}"], dynamic) for part in ("offsets", "sizes", "strides")]
            return [args[0].slice(*entries, len(shape_of(op.result.type)))]
        if name == "dim":
            return [args[0].sizes[args[1]]]
        if name in (*_ALIASES, "dealloc", "device_async_create_group"):
            return args[:1]
        return compute(op, args)

    def allocate(self, value, dynamic):
        dynamic, run = iter(dynamic), self.run
        sizes = tuple(next(dynamic) if size is None else size for size in shape_of(value.type))
        storage = Storage(run.module.name(value), run.races)
        if "workgroup" in value.type:
            # Each run of the op gives new contents, but in the same memory as the last.
            self.allocations[value] += 1
            key = value, self.agent.launch, self.agent.group
            storage = replace(storage, in_workgroup_memory=True, log=run.workgroup_memory.setdefault(key, storage).log)
            storage = run.workgroup_memory.setdefault((*key, self.allocations[value]), storage)
        return Ref(storage, sizes, row_major(sizes))

    # Control flow

    def _run_barrier(self, op, args):
        yield op
        fences = "workgroup" if op.name == "amdgpu.lds_barrier" else op.attrs.get("address_spaces", "workgroup global")
        shared, other = self.agent.barriers
        self.agent = self.agent._replace(barriers=(shared + ("workgroup" in fences), other + ("global" in fences)))

    _run_lds_barrier = _run_barrier

    def _run_for(self, op, args):
        carried = args[3:]
        for counter in range(*args[:3]):
            carried = yield from self.block(op.body, [counter, *carried])
        return carried

    def _run_if(self, op, args):
        region = op.regions[not args[0]]
        return (yield from self.block(region[0])) if region else []

    def _run_execute_region(self, op, args):
        block = op.body
        while True:
            args = yield from self.block(block, args)
            branch = block.terminator
            if not branch.successors:
                return args
            if branch.name == "cf.br":
                block = branch.successors[0]
            else:
                block, passed = branch.successors[not args[0]], branch.segments()[1 if args[0] else 2]
                args = [self.values[value] for value in passed]

    def _run_call(self, op, args):
        return (yield from self.block(self.run.module.functions[op.attrs["callee"][1:]].body, args))

    def _run_launch(self, op, args):
        self.run.launch(self, op.body, args[:3], args[3:6])
        yield None

    def _run_parallel(self, op, args):
        rank = len(op.body.args)
        yield from self._iterate(op, map(range, args[:rank], args[rank : 2 * rank], args[2 * rank :]))

    def _run_forall(self, op, args):
        dynamic = iter(args)
        limits = [mixed(op.attrs[f"static{part}"], dynamic) for part in ("LowerBound", "UpperBound", "Step")]
        yield from self._iterate(op, map(range, *limits))

    def _iterate(self, op, ranges):
        iterations, mapping = list(itertools.product(*ranges)), op.attrs.get("mapping", "")
        if mapping and self.geometry:
            own, sizes = (self.agent.thread, "block_dim") if "thread" in mapping else (self.agent.group, "grid_dim")
            for counters in iterations[own :: math.prod(self.geometry[sizes])]:
                yield from self.block(op.body, counters)
            return
        outer, run = self.agent.iterations, next(self.run.serial)
        for counters in self.run.ordered(iterations):
            self.agent = self.agent._replace(iterations=(*outer, (run, counters)))
            yield from self.block(op.body, counters)
        self.agent = self.agent._replace(iterations=outer)

    # Memory

    def _who(self, op):
        return self.run.module.labels[op], self.agent

    def _do_load(self, op, args):
        if op.name == "hal.interface.constant.load":
            return [self.run.constants[integers(op.attrs["ordinal"])[0]]]
        return [args[0].read(args[1:], *self._who(op))]

    def _do_store(self, op, args):
        args[1].write(args[2:], args[0], *self._who(op))

    def _lanes(self, op, ref, args, shape):
        """The lanes of a transfer that are on, with the element of each."""
        start = args[: len(ref.sizes)]
        mask = args[-1] if op.segments()[-1] else np.full(shape, True)
        for lane in points(shape):
            at = [a + b for a, b in zip(start, (0,) * (len(start) - len(lane)) + lane, strict=True)]
            if mask[lane] and (ref.holds(at) or "false" not in op.attrs.get("in_bounds", "false")):
                yield lane, at

    def _do_transfer_read(self, op, args):
        vector = np.full(shape_of(op.result.type), args[1 + len(args[0].sizes)], object)
        for lane, at in self._lanes(op, args[0], args[1:], vector.shape):
            vector[lane] = args[0].read(at, *self._who(op))
        return [vector]

    def _do_transfer_write(self, op, args):
        for lane, at in self._lanes(op, args[1], args[2:], args[0].shape):
            args[1].write(at, args[0][lane], *self._who(op))

    def _do_fill(self, op, args):
        for at in points(args[1].sizes):
            args[1].write(at, args[0], *self._who(op))

    def _do_copy(self, op, args):
        elements = list(points(args[0].sizes))
        if self.geometry and _is_cooperative(op):  # Which thread gets which element is not ours to know.
            elements = elements[::-1][self.agent.thread :: math.prod(self.geometry["block_dim"])]
        for at in elements:
            args[1].write(at, args[0].read(at, *self._who(op)), *self._who(op))

    def _do_generic(self, op, args):
        maps = split_list(op.attrs["indexing_maps"][1:-1])
        for point in points(args[-1].sizes):
            places = [apply(affine_map, point) for affine_map in maps]
            operands = zip(args, places, op.body.args, strict=True)
            body = self.block(
                op.body, [ref.read(at, *self._who(op)) if arg.users else None for ref, at, arg in operands]
            )
            try:
                next(body)
            except StopIteration as end:
                args[-1].write(places[-1], end.value[0], *self._who(op))

    def _do_device_async_copy(self, op, args):
        target, source = args[0], args[1 + len(args[0].sizes)]
        for lane in range(integers(op.attrs["dstElements"])[0]):
            ends = [args[1] + lane], [args[3] + lane]
            self.pending.append((op, target, source, *ends))
            source.read(ends[1], *self._who(op))
            target.write(ends[0], None, *self._who(op))
        return [None]

    def _do_device_async_wait(self, op, args):
        while self.pending:
            issue, target, source, to, start = self.pending.pop(0)
            target.write(to, source.read(start, *self._who(issue)), *self._who(issue))


def _is_cooperative(copy):
    is_framed = all(op and op.name.endswith("barrier") for op in (copy.prev, copy.next))
    return is_framed and not any(map(_depends_on_thread, copy.operands))


def _depends_on_thread(value):
    op = value.op
    if op:
        return op.name in ("gpu.thread_id", "memref.alloca") or any(map(_depends_on_thread, op.operands))
    owner = value.block.owner
    if owner.name == "gpu.launch" and 3 <= value.index < 6:
        return True
    is_parameter = owner.attrs.get("sym_visibility") == '"private"'
    return is_parameter or "private" in value.type or "thread" in owner.attrs.get("mapping", "")


def simulate(text, constants=(), more=0):
    """One run for each schedule, and `more` random ones."""
    module, schedules = Module(text), [*SCHEDULES, *["random"] * more]
    runs = [Run(module, schedule, random.Random(seed), constants) for seed, schedule in enumerate(schedules)]
    runs[0].races = set()
    return [run.start() for run in runs]


def races(runs):
    return runs[0].races


def _as_copy(race):
    """The race as it was, if a fill in it has taken the place of a copy."""
    ends = sorted(("memref.copy" if label.startswith("linalg.fill") else label, verb) for label, verb in race[1:])
    return "" if ends[0][0] == ends[1][0] else race[0], *ends


def differences(before, after):
    """The new races, and the elements that the old kernel determines and the new one changes."""
    new_races = [race for race in races(after) - races(before) if _as_copy(race) not in races(before)]
    found = [f"new race on {where or 'a buffer'}: {first} and {second}" for where, first, second in sorted(new_races)]
    for key, storage in before[0].visible.items():
        for at in storage.cells:
            old, new = (
                {repr(run.visible[key].cells[at]) for run in runs if key in run.visible} for runs in (before, after)
            )
            if len(old) == 1 and old != {"None"} and not new <= old:
                found.append(f"{storage.name}[{at}] was {old.pop()}, and is {' or '.join(sorted(new))}")
    return found

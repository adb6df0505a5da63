"""Seeded random kernels, dense in copies that are nearly removable and in barriers that are nearly enough."""

import random
from typing import NamedTuple

FLAVOURS = "gpu.func", "gpu.launch", "dispatch", "thread-forall", "cpu", "scf.forall", "scf.parallel"
THREADS, LANES, ROWS = 4, 2, 4
SIZE = THREADS * LANES
WORKGROUP, PRIVATE, BINDING = "#gpu.address_space<workgroup>", "", "#hal.descriptor_type<storage_buffer>"
_LAYOUT = "#hal.pipeline.layout<bindings = [{0}, {0}, {0}]>".format("#hal.pipeline.binding<storage_buffer>")


class Buffer(NamedTuple):
    name: str
    size: int
    space: str
    strided: bool = False
    writable: bool = True

    @property
    def type(self):
        return f"memref<{self.size}xf32{', strided<[1], offset: ?>' * self.strided}{_suffix(self.space)}>"


def _suffix(space):
    return f", {space}" if space else ""


class Kernel:
    def __init__(self, seed, flavour=None):
        self.random = random.Random(seed)
        self.flavour = flavour or FLAVOURS[seed % len(FLAVOURS)]
        self.threaded = self.flavour in FLAVOURS[:4]
        self.outer_space = BINDING if self.flavour in ("dispatch", "thread-forall", "cpu") else ""
        self.shared_space = WORKGROUP if self.threaded else PRIVATE
        self.care = self.random.choice([1, 1, 0.9, 0.7, 0.4])
        """How likely a barrier is after each step."""
        self.lines, self.hoisted, self.attributions, self.buffers = [], [], [], []
        self.count = 0
        self.helpers = []
        self.diverged = self.in_helper = self.is_contended = False

    def chance(self, probability):
        return self.random.random() < probability

    def fresh(self, hint):
        self.count += 1
        return f"%{hint}{self.count}"

    def emit(self, hint, text):
        name = self.fresh(hint)
        self.lines.append(f"{name} = {text}")
        return name

    def barrier(self):
        if self.threaded and not self.diverged and self.chance(self.care):
            self.lines.append("amdgpu.lds_barrier" if self.chance(0.1) else "gpu.barrier")

    # Buffers

    def temporary(self, size=SIZE, space=None):
        space = self.random.choice([self.shared_space] * 3 + [PRIVATE]) if space in (None, BINDING) else space
        buffer = Buffer(self.fresh("tmp"), size, space)
        line = f"{buffer.name} = memref.{'alloc' if space else 'alloca'}() : {buffer.type}"
        if self.in_helper:
            self.lines.append(line)
        elif space and self.flavour.startswith("gpu.") and self.chance(0.4):
            self.attributions.append(f"{buffer.name} : {buffer.type}")
        else:
            may_hoist = space or self.flavour == "cpu"
            (self.hoisted if may_hoist and self.chance(0.4) else self.lines).append(line)
        return buffer

    def position(self):
        return self.random.choice(["%own"] * 8 + ["%next", "%c0"])

    def part(self, buffer, size):
        if size == buffer.size:
            return buffer
        offset = self.position() if size == LANES else self.random.choice(["%c0", "%c4", "%c2"])
        part = buffer._replace(name=self.fresh("part"), size=size, strided=True)
        self.lines.append(
            f"{part.name} = memref.subview {buffer.name}[{offset}] [{size}] [1] : {buffer.type} to {part.type}"
        )
        return part

    def pick(self, size, writable=False, space=None):
        usable = [buffer for buffer in self.buffers if buffer.writable or not writable]
        alike = [buffer for buffer in usable if buffer.space == space]
        return self.part(self.random.choice(alike if alike and self.chance(0.9) else usable), size)

    def size(self):
        return self.random.choice([SIZE, SIZE, SIZE, SIZE // 2, LANES, LANES])

    # Steps

    def copy(self, source, target):
        self.lines.append(f"memref.copy {source.name}, {target.name} : {source.type} to {target.type}")

    def compute(self, source, target):
        """Make `target` from `source`: by one op, or lane by lane."""
        if source.size == SIZE and self.chance(0.6):
            self.lanes(source, target, add=self.chance(0.6))
        elif self.chance(0.1):
            value = self.emit("k", f"arith.constant {self.count}.0 : f32")
            self.lines.append(f"linalg.fill ins({value} : f32) outs({target.name} : {target.type})")
        else:
            index = f"{source.size - 1} - d0" if self.chance(0.1) else "d0"
            maps = f"[affine_map<(d0) -> ({index})>, affine_map<(d0) -> (d0)>]"
            total, other = self.fresh("sum"), "%old" if self.chance(0.1) else "%one"
            self.lines += [
                f'linalg.generic {{indexing_maps = {maps}, iterator_types = ["parallel"]}}'
                f" ins({source.name} : {source.type}) outs({target.name} : {target.type}) {{",
                "^bb0(%in: f32, %old: f32):",
                f"{total} = arith.addf %in, {other} : f32",
                f"linalg.yield {total} : f32",
                "}",
            ]

    def lanes(self, source, target, add, start=None, end=None):
        start, mask = start or self.position(), ", %mask" * self.chance(0.15)
        vector, flags = f"vector<{LANES}xf32>", "{in_bounds = [true]}"
        value = self.emit(
            "v", f"vector.transfer_read {source.name}[{start}], %one{mask} {flags} : {source.type}, {vector}"
        )
        if self.chance(0.3):
            self.barrier()
        if add:
            value = self.emit("v", f"arith.addf {value}, {value} : {vector}")
        end = end or (start if self.chance(0.8) else self.position())
        self.lines.append(
            f"vector.transfer_write {value}, {target.name}[{end}]{mask} {flags} : {vector}, {target.type}"
        )

    def move(self, source, target):
        if source.size == SIZE and self.chance(0.35):
            self.lanes(source, target, add=False)
        else:
            self.copy(source, target)

    def chain(self, *steps):
        for action, source, target in steps:
            action(source, target)
            self.barrier()
            if self.chance(0.15):
                self.noise()

    def noise(self):
        size = self.size()
        source, target = self.pick(size), self.pick(size, writable=True)
        if source.name != target.name:
            self.chain((self.compute, source, target))

    def step(self, depth):
        size, kind = (
            self.size(),
            self.random.choice(["out", "out", "update", "in", "round", "again", "loop", "cf", "if", "async", "call"]),
        )
        # A host function cannot know that its callers race with each other, which is undefined anyway.
        if kind == "call" and depth < 2 and not (self.is_contended and self.flavour.startswith("scf.")):
            self.call()
            return
        if kind in ("loop", "cf", "if") and depth < 2:
            self.nest(kind, depth)
            return
        target = self.pick(size, writable=True, space=self.shared_space)
        source = self.pick(size, space=self.shared_space)
        like = source if kind == "in" else target
        if size < SIZE and self.chance(0.5):
            temporary = self.part(self.temporary(SIZE, like.space), size)
        else:
            temporary = self.temporary(size, like.space)
        if kind == "async" and self.flavour == "gpu.func" and target.space and size == SIZE and not self.in_helper:
            self.start_async(target)
            self.chain((self.compute, source, temporary))
            self.lines.append(f"nvgpu.device_async_wait {self.token}")
            self.barrier()
            self.chain((self.move, temporary, target))
        elif kind == "update" and size == SIZE:
            self.lanes(target, temporary, add=True, start=self.random.choice(["%next", "%own"]), end="%own")
            self.barrier()
            self.chain((self.copy, temporary, target))
        elif kind == "in":
            self.chain((self.move, source, temporary), (self.compute, temporary, target))
        elif kind == "round":
            self.chain(
                (self.move, target, temporary), (self.compute, source, temporary), (self.move, temporary, target)
            )
        elif kind == "again":
            self.chain((self.move, source, temporary), (self.move, temporary, target), (self.move, target, temporary))
        else:
            self.chain((self.compute, source, temporary), (self.move, temporary, target))
        if temporary.size == SIZE and self.chance(0.3):
            self.buffers.append(temporary)

    def call(self):
        """Take a step in a function of its own, which is given two of the buffers."""
        given = list(dict.fromkeys(self.pick(SIZE, writable=True) for _ in range(2)))
        scalars = {
            **dict.fromkeys(["%own", "%next", "%c0", "%c2", "%c4"], "index"),
            "%one": "f32",
            "%mask": "vector<2xi1>",
        }
        parameters = {**{buffer.name: buffer.type for buffer in given}, **scalars}
        name, outer = self.fresh("helper").replace("%", "@"), (self.lines, self.buffers)
        self.lines, self.buffers, self.in_helper = [], given, True
        self.step(depth=2)
        signature = ", ".join(f"{value}: {type_}" for value, type_ in parameters.items())
        self.helpers += [f"func.func private {name}({signature}) {{", *self.lines, "return", "}"]
        (self.lines, self.buffers), self.in_helper = outer, False
        self.lines.append(f"func.call {name}({', '.join(parameters)}) : ({', '.join(parameters.values())}) -> ()")
        self.barrier()

    def start_async(self, target):
        source = self.buffers[0]
        types = f"{source.type} to {target.type}"
        self.token = self.emit(
            "token", f"nvgpu.device_async_copy {source.name}[%own], {target.name}[%own], 2 : {types}"
        )

    def nest(self, kind, depth):
        known, diverged = len(self.buffers), self.diverged
        if kind == "loop":
            self.lines.append(f"scf.for {self.fresh('i')} = %c0 to {self.random.choice(['%c2', '%trips'])} step %c1 {{")
        elif kind == "cf":
            head, counter = f"^head{self.count}", self.fresh("i")
            self.lines += ["scf.execute_region {", f"cf.br {head}(%c0 : index)", f"{head}({counter}: index):"]
        else:
            self.diverged |= self.chance(0.4)
            self.lines.append(f"scf.if {'%low' if self.diverged else '%first'} {{")
        for _ in range(self.random.randint(1, 2)):
            self.step(depth + 1)
        if kind == "cf":
            following = self.emit("i", f"arith.addi {counter}, %c1 : index")
            again = self.emit("again", f"arith.cmpi ult, {following}, %c2 : index")
            self.lines += [f"cf.cond_br {again}, {head}({following} : index), {head}_end", f"{head}_end:", "scf.yield"]
        self.lines.append("}")
        del self.buffers[known:]
        self.diverged = diverged
        self.barrier()

    # The whole kernel

    def body(self):
        self.lines += [
            "%own = arith.muli %thread, %c2 : index",
            "%next = affine.apply affine_map<(d0) -> (((d0 + 1) mod 4) * 2)>(%thread)",
            "%on = arith.subi %c4, %thread : index",
            "%mask = vector.create_mask %on : vector<2xi1>",
            "%low = arith.cmpi ult, %thread, %c2 : index",
            "%first = arith.cmpi eq, %row, %c0 : index",
            "%trips = arith.addi %row, %c1 : index",
        ]
        for name in "abc":
            row = Buffer(f"%{name}_row", SIZE, self.outer_space, strided=True, writable=name != "a")
            which = "%c0" if self.chance(0.3 if name == "a" else 0.05) else "%row"
            self.is_contended |= row.writable and which == "%c0"
            self.lines.append(
                f"{row.name} = memref.subview %{name}[{which}, 0] [1, {SIZE}] [1, 1] : {self.outer} to {row.type}"
            )
            self.buffers.append(row)
        held = [self.temporary(space=self.shared_space) for _ in range(2)]
        self.barrier()
        for buffer in held:
            self.chain((self.compute, self.buffers[0], buffer))
        self.buffers += held
        for _ in range(self.random.randint(1, 3)):
            self.step(0)
        for buffer, row in zip(held, self.buffers[1:], strict=False):
            if self.chance(0.7):
                self.chain((self.compute, buffer, row))
        return self.lines

    @property
    def outer(self):
        return f"memref<{ROWS}x{SIZE}xf32{_suffix(self.outer_space)}>"

    def text(self):
        body, flavour = self.body(), self.flavour
        constants = [f"%c{n} = arith.constant {n} : index" for n in (0, 1, 2, 4)] + ["%one = arith.constant 1.0 : f32"]
        arguments = ", ".join(f"%{name}: {self.outer} {{llvm.noalias}}" for name in "abc")
        shared = f" workgroup({', '.join(self.attributions)})" * bool(self.attributions)
        alone = "%thread = arith.remui %row, %c4 : index"
        if flavour == "gpu.func":
            sizes = "known_block_size = array<i32: 4, 1, 1>, known_grid_size = array<i32: 2, 1, 1>"
            head = [
                "gpu.module @kernels {",
                *self.helpers,
                f"gpu.func @kernel({arguments}){shared} kernel attributes {{{sizes}}} {{",
            ]
            ids = ["%thread = gpu.thread_id x", "%row = gpu.block_id x"]
            return _join(head, constants, ids, self.hoisted, body, ["gpu.return", "}", "}"])
        head, end = [*self.helpers, f"func.func @kernel({arguments}) {{", *constants], ["return", "}"]
        if flavour == "gpu.launch":
            grid = "blocks(%row, %by, %bz) in (%gx = %c2, %gy = %c1, %gz = %c1)"
            block = "threads(%thread, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1)"
            return _join(
                head, [f"gpu.launch {grid} {block}{shared} {{"], self.hoisted, body, ["gpu.terminator", "}"], end
            )
        if flavour == "scf.forall":
            return _join(head, [f"scf.forall (%row) in ({ROWS}) {{", alone], body, ["}"], end)
        if flavour == "scf.parallel":
            return _join(head, ["scf.parallel (%row) = (%c0) to (%c4) step (%c1) {", alone], body, ["}"], end)
        stated = "gpu.known_block_size = array<i32: 4, 1, 1>"
        if flavour == "cpu":
            stated = 'hal.executable.target = #hal.executable.target<"llvm-cpu", "embedded-elf-x86_64">'
        head = [*self.helpers, f"func.func @kernel() attributes {{{stated}}} {{", *constants, *self.hoisted]
        for number, name in enumerate("abc"):
            where = f"layout({_LAYOUT}) binding({number}) offset(%c0){' flags(ReadOnly)' * (name == 'a')}"
            head.append(f"%{name} = hal.interface.binding.subspan {where} : {self.outer}")
        if flavour == "thread-forall":
            body = ["scf.forall (%thread) in (4) {", *body, "} {mapping = [#gpu.thread<linear_dim_0>]}"]
        else:
            body = [alone if flavour == "cpu" else "%thread = gpu.thread_id x", *body]
        loop = [f"scf.forall (%row) in ({ROWS}) {{", *body, "} {mapping = [#iree_codegen.workgroup_mapping<x>]}"]
        return _join(head, loop, end)


def _join(*parts):
    return "".join(f"{line}\n" for part in parts for line in part)


def generate(seed, flavour=None):
    return Kernel(seed, flavour).text()

"""New code that uses a buffer: a random chain of views, copies, calls and control flow, ending in accesses.

Each step takes a buffer, and gives text in which the rest of the chain uses what it derived.
"""

import math
import re
from dataclasses import dataclass, replace

from mutants.mutant import Inapplicable

_MEMREF = re.compile(r"memref<((?:[\d?]+x)*)(f32|f64|i\d+|index)(?:, strided<\[(.*)\](?:, offset: (.+))?>)?>")
_MOST_ELEMENTS = 256


@dataclass(frozen=True)
class Buffer:
    """A memref value. None stands for a dynamic number."""

    name: str
    shape: tuple
    element: str
    layout: tuple | None = None
    """The strides and then the offset, or None for the identity."""
    known: "Buffer | None" = None
    """What it was before a cast hid its layout."""

    @property
    def strides(self):
        identity = (_product(self.shape[axis + 1 :]) for axis in range(len(self.shape)))
        return self.layout[:-1] if self.layout else tuple(identity)

    @property
    def offset(self):
        return self.layout[-1] if self.layout else 0

    @property
    def type(self):
        layout = f", strided<[{', '.join(map(_spell, self.strides))}], offset: {_spell(self.offset)}>"
        return f"memref<{''.join(f'{_spell(size)}x' for size in self.shape)}{self.element}{layout * bool(self.layout)}>"


def is_probed(value):
    """Whether this is a strided memref of numbers, with some elements."""
    return bool(_MEMREF.fullmatch(value.type)) and 0 not in _buffer(value).shape


class Probe:
    """Writes one chain."""

    def __init__(self, mutant, visible):
        self.m, self.indices, self.callees = mutant, [], {}
        self.others = [_buffer(value) for value in visible if is_probed(value)]
        self.steps = self._chain()

    def start(self, value):
        b = _buffer(value)
        return self._subview(b) if None in b.shape or math.prod(b.shape) > _MOST_ELEMENTS else self._rest(b)

    def temporary(self, value):
        """A copy of `value`, the text that makes it, and the text that ends it, perhaps by copying it back."""
        m, b = self.m, _buffer(value)
        t = self._derive(b, layout=None)
        sizes, before = [], ""
        for axis in (axis for axis, size in enumerate(b.shape) if size is None):
            index, line = self._constant(axis, "index")
            sizes.append(f"%{m.fresh()}")
            before += f"{line}{sizes[-1]} = memref.dim {b.name}, {index} : {b.type}\n"
        op, alignment = m.pick(("alloc", "alloc", "alloca")), m.pick(("", "{alignment = 64 : i64}"))
        before += f"{t.name} = memref.{op}({', '.join(sizes)}) {alignment} : {t.type}\n"
        before += self._copy(b, t) if m.chance(0.9) else ""
        after = self._copy(t, b) if m.chance(0.25) else ""
        return t, before, after + (f"memref.dealloc {t.name} : {t.type}\n" if op == "alloc" else "")

    def hidden(self, value):
        """`value` cast to a layout with fewer static numbers, and the cast."""
        b = _buffer(value)
        innermost = b.strides[-1:] if self.m.chance(0.7) else (None,) * bool(b.shape)
        view = self._derive(b, layout=(*(None for _ in b.shape[:-1]), *innermost, None), known=b.known or b)
        return view, _cast(b, view)

    def _rest(self, b):
        self.others.append(b)
        if not self.steps:
            return self._accesses(b)
        step = self.steps.pop(0)
        return step(b) if step == self._callee or not b.element.startswith("vector") else self._staged(b)

    def _chain(self):
        """Mostly a view, a copy of it, and steps that make the copy's uses hard to follow. Else any order."""
        m = self.m
        views = [self._subview] * 5 + [self._reinterpret, self._transpose, self._as_vectors, self._hide]
        copies = [self._staged] * 5 + [self._returned, self._returned, self._carried, self._carried]
        detours = [self._hide] * 4 + [self._callee] * 4
        detours += [
            self._subview,
            self._subview,
            self._reinterpret,
            self._base,
            self._base,
            self._returned,
            self._control,
        ]
        if m.chance(0.25):
            return m.random.choices(views + copies + detours, k=m.pick(range(6)))
        counts = m.pick((0, 1, 1, 1, 2)), m.pick((1, 1, 2)), m.pick((0, 1, 1, 2, 2, 3))
        phases = zip((views, copies, detours), counts, strict=True)
        return [step for steps, count in phases for step in m.random.choices(steps, k=count)]

    # Steps

    def _subview(self, b):
        m = self.m
        sizes = [m.pick((2, 4)) if n is None else min(m.pick((1, n, n, n // 2, n - 1)) or 1, 8) for n in b.shape]
        offsets = [m.pick(range((n or size) - size + 1)) for n, size in zip(b.shape, sizes, strict=True)]
        if self.indices and sizes and (b.shape[0] or 0) - sizes[0] >= 2:
            offsets[0] = self.indices[-1]
        terms = [b.offset, *(_product(pair) if pair[0] else 0 for pair in zip(offsets, b.strides, strict=True))]
        kept = [axis for axis, size in enumerate(sizes) if size > 1 or m.chance(0.6)]
        layout = (*(b.strides[axis] for axis in kept), None if None in terms else sum(terms))
        view = self._derive(b, shape=tuple(sizes[axis] for axis in kept), layout=layout)
        part = f"[{', '.join(map(str, offsets))}] {sizes} {[1] * len(sizes)}"
        return f"{view.name} = memref.subview {b.name}{part} : {b.type} to {view.type}\n{self._rest(view)}"

    def _staged(self, b):
        t, before, after = self.temporary(b)
        return before + self._rest(t) + after

    def _hide(self, b):
        """A cast that hides the layout, or that reveals it again."""
        if b.known:
            view = self._derive(b.known)
            return _cast(b, view) + self._rest(view)
        view, line = self.hidden(b)
        return line + self._rest(view)

    def _reinterpret(self, b):
        """Other strides over the start of the underlying buffer, such that elements may coincide."""
        m = self.m
        shape = m.pick((b.shape, b.shape, (math.prod(b.shape),), (m.pick((1, 2, 4)),)))
        strides = [m.pick((stride, stride, 0, 1)) for stride in Buffer("", shape, "").strides]
        view = self._derive(b, shape=shape, layout=(*strides, 0))
        fields = f"offset: [0], sizes: {list(shape)}, strides: {strides}"
        return (
            f"{view.name} = memref.reinterpret_cast {b.name} to {fields} : {b.type} to {view.type}\n{self._rest(view)}"
        )

    def _base(self, b):
        view, count = self._derive(b, shape=(), layout=None), 1 + 2 * len(b.shape)
        results = f"{view.name}, %{self.m.fresh()}:{count}"
        line = f"{results} = memref.extract_strided_metadata {b.name} : {b.type} -> {view.type}{', index' * count}\n"
        return line + self._rest(view)

    def _transpose(self, b):
        if len(b.shape) < 2:
            return self._subview(b)
        view = self._derive(b, shape=b.shape[::-1], layout=(*b.strides[::-1], b.offset))
        axes = [f"d{axis}" for axis in range(len(b.shape))]
        order = f"({', '.join(axes)}) -> ({', '.join(axes[::-1])})"
        return f"{view.name} = memref.transpose {b.name} {order} : {b.type} to {view.type}\n{self._rest(view)}"

    def _as_vectors(self, b):
        """Bytes as elements of a wider type."""
        if b.element != "i8" or b.layout or len(b.shape) != 1 or b.shape[0] < 16:
            return self._subview(b)
        view = self._derive(b, shape=(1,), element="vector<4xf32>")
        shift, line = self._constant(self.m.pick(range(0, b.shape[0] - 15, 4)), "index")
        return f"{line}{view.name} = memref.view {b.name}[{shift}][] : {b.type} to {view.type}\n{self._rest(view)}"

    def _callee(self, b):
        self.others, self.indices = [], []
        name = self.m.symbol(f"func.func private @NAME({b.name}: {b.type}) {{\n{self._rest(b)}return\n}}")
        return f"func.call {name}({b.name}) : ({b.type}) -> ()\n"

    def _returned(self, b):
        """The buffer comes back from a function, as itself or as a copy."""
        result, fresh = self._derive(b), not b.layout and self.m.chance(0.8)
        body = f"%r = bufferization.clone %a : {b.type} to {b.type}\nreturn %r" if fresh else "return %a"
        text = f"func.func private @NAME(%a: {b.type}) -> {b.type} {{\n{body} : {b.type}\n}}"
        name = self.callees[text] = self.callees.get(text) or self.m.symbol(text)
        call = f"{result.name} = func.call {name}({b.name}) : ({b.type}) -> {b.type}\n"
        return call + self._rest(result) + (f"memref.dealloc {result.name} : {b.type}\n" if fresh else "")

    def _carried(self, b):
        """A loop that hands a new buffer, made from the last one, to each iteration. The rest is in it or after it."""
        m = self.m
        if b.element == "i1":
            return self._staged(b)
        first, old, new, last = (self._derive(b, layout=None) for _ in range(4))
        frees, inside, type_ = m.chance(0.6), m.chance(0.75), first.type

        def alloc(t):
            return f"{t.name} = memref.alloc() {'{alignment = 64 : i64}' * m.chance(0.3)} : {type_}\n"

        def add(source):
            return f"linalg.add ins({source.name}, {b.name} : {type_}, {b.type}) outs({new.name} : {type_})\n"

        if not frees:
            self.others.append(first)
        body = alloc(new) + (add(old) if m.chance(0.5) else self._copy(old, new) + add(new))
        free = f"memref.dealloc {old.name} : {type_}\n" * frees
        if inside:
            body = self._rest(old) + body + free if m.chance(0.4) else body + free + self._rest(new)
        else:
            body += free
        (zero, one, three), lines = zip(*(self._constant(number, "index") for number in (0, 1, 3)), strict=True)
        text, i = "".join(lines) + alloc(first) + self._copy(b, first), f"%{m.fresh()}"
        if m.chance(0.5):
            text += f"{last.name} = scf.for {i} = {zero} to {three} step {one} iter_args({old.name} = {first.name})"
            text += f" -> {type_} {{\n{body}scf.yield {new.name} : {type_}\n}}\n"
        else:
            types = f"{type_}, index"
            text += (
                f"{last.name}, {i}_end = scf.while ({old.name} = {first.name}, {i} = {zero}) : ({types}) -> ({types})"
            )
            text += f" {{\n{body}{i}_next = arith.addi {i}, {one} : index\n"
            text += f"{i}_go = arith.cmpi slt, {i}_next, {three} : index\n"
            text += f"scf.condition({i}_go) {new.name}, {i}_next : {types}\n}} do {{\n"
            text += f"^bb0({i}_b: {type_}, {i}_n: index):\nscf.yield {i}_b, {i}_n : {types}\n}}\n"
        after = (self._load(last) if m.chance(0.5) else "") if inside else self._rest(last)
        return text + after + f"memref.dealloc {last.name} : {type_}\n" * frees

    def _control(self, b):
        def body(index):
            self.indices.append(index)
            return self._rest(b)

        return self.m.repeated(body) if self.m.chance(0.7) else self.m.branched(self._rest(b))

    # Accesses

    def _accesses(self, b):
        """Accesses to `b`, among some to the buffers that it came from or that are in scope."""
        m = self.m
        small = [o for o in self.others if None not in o.shape and math.prod(o.shape) <= _MOST_ELEMENTS]
        targets = [b, *(m.pick(small[-4:]) for _ in range(m.pick((0, 0, 1, 1, 2))))]
        m.random.shuffle(targets)
        kinds = [self._vector_read] * 4 + [self._load, self._store, self._fill, self._vector_write]
        kinds += [self._copy_out, self._copy_out, self._copy_across, self._compare_address, self._compare_address]
        writes = [self._store, self._fill, self._vector_write, self._copy_across]
        # Writes matter most to the other buffers: they are what a copy protects against.
        chosen = ((t, m.pick(kinds if t is b else writes)) for t in targets)
        return "".join((self._load if t.element.startswith("vector") else access)(t) for t, access in chosen)

    def _load(self, b):
        (at, lines), x = self._position(b), f"%{self.m.fresh()}"
        return f"{lines}{x} = memref.load {b.name}[{at}] : {b.type}\n{self._observed(x, b.element)}"

    def _store(self, b):
        (at, lines), (x, line) = self._position(b), self._number(b)
        return f"{lines}{line}memref.store {x}, {b.name}[{at}] : {b.type}\n"

    def _fill(self, b):
        x, line = self._number(b)
        return f"{line}linalg.fill ins({x} : {b.element}) outs({b.name} : {b.type})\n"

    def _vector_read(self, b):
        if not b.shape or b.strides[-1] != 1:
            return self._load(b)
        m, x = self.m, f"%{self.m.fresh()}"
        # A vector may be longer than a row: it then goes on in whatever follows the row in memory.
        length = min(m.pick((b.shape[-1], math.prod(b.shape))), math.prod(b.shape), 16)
        (at, lines), (pad, line), vector = (
            self._position(b, origin=True),
            self._number(b),
            f"vector<{length}x{b.element}>",
        )
        form = m.pick(("load", "load", "transfer_read", "gather"))
        if form == "load":
            alignment = "{alignment = 16 : i64}" * m.chance(0.15)
            lines += f"{x} = vector.load {b.name}[{at}] {alignment} : {b.type}, {vector}\n"
        elif form == "transfer_read":
            lines += f"{line}{x} = vector.transfer_read {b.name}[{at}], {pad} : {b.type}, {vector}\n"
        else:
            picks = [m.pick(range(math.prod(b.shape))) for _ in range(length)]
            types = f"vector<{length}xindex>", f"vector<{length}xi1>"
            where, mask = self._constant(f"dense<{picks}>", types[0]), self._constant("dense<true>", types[1])
            lines += f"{line}{where[1]}{mask[1]}{x}_pad = vector.broadcast {pad} : {b.element} to {vector}\n"
            lines += f"{x} = vector.gather {b.name}[{at}] [{where[0]}], {mask[0]}, {x}_pad"
            lines += f" : {b.type}, {', '.join(types)}, {vector} into {vector}\n"
        return lines + self._observed(x, vector)

    def _vector_write(self, b):
        if not b.shape or b.strides[-1] != 1:
            return self._store(b)
        (at, lines), (x, line) = self._position(b, origin=True), self._number(b)
        vector = f"vector<{b.shape[-1]}x{b.element}>"
        lines += f"{line}{x}_all = vector.broadcast {x} : {b.element} to {vector}\n"
        if self.m.chance(0.3):
            return f"{lines}vector.store {x}_all, {b.name}[{at}] : {b.type}, {vector}\n"
        return f"{lines}vector.transfer_write {x}_all, {b.name}[{at}] {{in_bounds = [true]}} : {vector}, {b.type}\n"

    def _copy_out(self, b):
        sink, line = self._sink(b.shape, b.element)
        return line + self._copy(b, sink)

    def _copy_across(self, b):
        alike = [o for o in self.others if (o.shape, o.element) == (b.shape, b.element) and o.name != b.name]
        return self._copy(*self.m.random.sample([b, self.m.pick(alike)], 2)) if alike else self._copy_out(b)

    def _compare_address(self, b):
        other, x = self.m.pick(self.others[-4:]), f"%{self.m.fresh()}"
        lines = "".join(
            f"{x}_{side} = memref.extract_aligned_pointer_as_index {which.name} : {which.type} -> index\n"
            for side, which in enumerate((b, other))
        )
        return f"{lines}{x} = arith.cmpi eq, {x}_0, {x}_1 : index\n{self._observed(x, 'i1')}"

    # Pieces

    def _observed(self, name, type_):
        """Text that stores a value where `verify` compares it."""
        vector = re.fullmatch(r"vector<(\d+)x(\w+)>", type_)
        sink, lines = self._sink((int(vector[1]),), vector[2]) if vector else self._sink((), type_)
        at, constants = self._position(sink, origin=True)
        store = f"{'vector' if vector else 'memref'}.store {name}, {sink.name}[{at}] : {sink.type}"
        return f"{lines}{constants}{store}{f', {type_}' if vector else ''}\n"

    def _sink(self, shape, element):
        sink = Buffer(f"%{self.m.fresh()}", shape, element)
        name = self.m.symbol(f'memref.global "private" @NAME : {sink.type} = uninitialized')
        return sink, f"{sink.name} = memref.get_global {name} : {sink.type}\n"

    def _copy(self, source, target):
        if self.m.chance(0.85) or source.element.startswith("vector"):
            return f"memref.copy {source.name}, {target.name} : {source.type} to {target.type}\n"
        return f"linalg.copy ins({source.name} : {source.type}) outs({target.name} : {target.type})\n"

    def _position(self, b, origin=False):
        indices = [self._constant(0 if origin else self.m.pick(range(size)), "index") for size in b.shape]
        return ", ".join(name for name, _ in indices), "".join(line for _, line in indices)

    def _number(self, b):
        number = self.m.pick(range(2 if b.element == "i1" else 10))
        return self._constant(float(number) if b.element.startswith("f") else number, b.element)

    def _constant(self, literal, type_):
        name = f"%{self.m.fresh()}"
        return name, f"{name} = arith.constant {literal} : {type_}\n"

    def _derive(self, b, **changes):
        return replace(b, **{"name": f"%{self.m.fresh()}", "known": None, **changes})


def _buffer(value):
    if isinstance(value, Buffer):
        return value
    if not (found := _MEMREF.fullmatch(value.type)):
        raise Inapplicable
    layout = None if found[3] is None else _numbers(f"{found[3]}, {found[4] or 0}")
    return Buffer(value.name, _numbers(found[1]), found[2], layout)


def _cast(source, target):
    return f"{target.name} = memref.cast {source.name} : {source.type} to {target.type}\n"


def _numbers(text):
    return tuple(None if number == "?" else int(number) for number in re.findall(r"-?\d+|\?", text))


def _product(numbers):
    return math.prod(numbers) if all(isinstance(number, int) for number in numbers) else None


def _spell(number):
    return "?" if number is None else str(number)

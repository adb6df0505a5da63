"""Mutations of the ops that a program already has. One that gives invalid IR is undone."""

import re

from mutants.mutant import Inapplicable
from mutants.probes import Probe, is_probed
from mutants.tree import VALUE, names_of, renamed, text_of, types_of, walk

_INDEXED = re.compile(r"memref\.(load|store|subview|reinterpret_cast)|vector\.|tensor\.(insert|extract)")
_SHAPES = ("8", "32", "2x4", "4x4", "4x8", "2x4x2")
_ELEMENTS = {"f64": "1.0", "i32": "3", "i8": "3", "i1": "1"}


def swap_operand(m):
    """Use another value of the same type. Integers that steer control stay, so that loops still end."""
    site, number, value = m.pick(
        use for use in _uses(m) if use[2].type.startswith(("memref", "tensor", "f")) or _INDEXED.match(use[0].op.name)
    )
    # These may hold part of a `tensor.empty`. Bufferization gives it any contents, even ones that never vary.
    makers = (op for op in walk(m.symbols) if not op.name.startswith(("linalg.", "arith.")))
    unfit = {value, *(result for op in makers for result in op.results if result.type.startswith("tensor"))}
    site.op.replace_operand(number, m.pick(v for v in site.visible if v.type == value.type and v not in unfit))


def delete(m):
    site = m.pick(site for site in _statements(m) if not site.op.results)
    del site.block.ops[site.index]


def duplicate(m):
    site = m.pick(site for site in _statements(m) if not site.op.results and site.op.name != "memref.dealloc")
    site.block.ops.insert(m.pick(range(site.index, len(site.block.ops))), renamed(str(site.op), m.fresh()))


def move(m):
    site = m.pick(site for site in _statements(m) if site.op.name != "arith.constant")
    op, ops = site.op, site.block.ops
    del ops[site.index]
    ops.insert(min(max(site.index + m.pick((-3, -2, -1, 1, 2, 3)), 0), len(ops) - 1), op)


def wrap(m):
    """Put a span of ops in a loop or a branch."""
    block, start, end = _span(m)
    while end < len(block.ops) and _escaping(m, block.ops[start:end]):
        end += 1
    if end >= len(block.ops):
        raise Inapplicable
    body = text_of(block.ops[start:end])
    block.ops[start:end] = [m.repeated(lambda _: body) if m.chance(0.6) else m.branched(body)]


def outline(m):
    """Move a span of ops into a private function."""
    block, start, end = _span(m)
    ops = block.ops[start:end]
    body, results = text_of(ops), _escaping(m, ops)
    defined = set(VALUE.findall(body)) - set(VALUE.findall(renamed(body, "inner")))
    inputs = list(dict.fromkeys(value for op in walk(ops) for value in op.operands if value.name not in defined))
    if any("#" in value.name for value in (*inputs, *results)):
        raise Inapplicable
    parameters = ", ".join(f"{value.name}: {value.type}" for value in inputs)
    returned = f"{names_of(results)} : {types_of(results)}" if results else ""
    name = m.symbol(f"func.func private @NAME({parameters}) -> ({types_of(results)}) {{\n{body}return {returned}\n}}")
    call = f"func.call {name}({names_of(inputs)}) : ({types_of(inputs)}) -> ({types_of(results)})"
    block.ops[start:end] = [f"{names_of(results)} = {call}" if results else call]


def apply_twice(m):
    """`g(x)` becomes `g(g(x))`."""
    site, number, value = m.pick(
        (site, number, value)
        for site, number, value in _uses(m)
        if value.type.startswith(("memref", "tensor")) and [found.type for found in site.op.results] == [value.type]
    )
    op, suffix = site.op, m.fresh()
    site.insert(renamed(str(op), suffix))
    op.replace_operand(number, type(value)(f"%{suffix}_{op.results[0].name[1:]}", value.type))


def stage(m):
    """Some ops work on a temporary copy of a buffer that they use."""
    site, _, value = m.pick(use for use in _uses(m) if is_probed(use[2]) and use[0].op.name != "memref.dealloc")
    ops = site.block.ops
    end = m.pick(range(site.index + 1, len(ops) + 1))
    while _escaping(m, ops[site.index : end], "memref") and end < len(ops):
        end += 1
    end = min(end, len(ops) - 1)
    temporary, before, after = Probe(m, ()).temporary(value)
    for op in walk(ops[site.index : end]):
        for number, operand in enumerate(op.operands):
            if operand == value and op.name != "memref.dealloc":
                op.replace_operand(number, temporary)
    ops.insert(end, after)
    site.insert(before)


def hide_layout(m):
    """An op gets its buffer through a cast to dynamic strides."""
    site, number, value = m.pick(use for use in _uses(m) if is_probed(use[2]))
    hidden, line = Probe(m, ()).hidden(value)
    site.op.replace_operand(number, hidden)
    site.insert(line)


def shift_view(m):
    """Change an offset of a subview, and with it every type that has the old offset."""
    op = m.pick(op for op in walk(m.symbols) if op.name == "memref.subview" and "offset: " in op.results[0].type)
    [source, *_], [result] = op.operands, op.results
    last = re.search(r"(static_offsets = array<i64: [^>]*?)(?<![-\d])(\d+)>", op.head)
    offset, stride = re.search(r"offset: (\d+)", result.type), re.search(r"(\d+|\?)\][,>]", source.type + "1]>")
    if not last or not offset or stride[1] == "?":
        raise Inapplicable
    shift = m.pick((-1, 1, 2))
    moved = result.type.replace(offset[0], f"offset: {int(offset[1]) + shift * int(stride[1])}")
    op.head = op.head.replace(last[0], f"{last[1]}{int(last[2]) + shift}>").replace(f"-> {result.type}", f"-> {moved}")
    for user in walk(m.symbols):
        for number, operand in enumerate(user.operands):
            if operand == result:
                user.replace_operand(number, type(result)(result.name, moved))


def align(m):
    op = m.pick(op for op in walk(m.symbols) if op.name in ("memref.alloc", "memref.alloca"))
    plain = re.sub(r"alignment = \d+ : i64, ", "", op.head)
    op.head = plain.replace("<{", f"<{{alignment = {m.pick((16, 32, 64))} : i64, ") if plain == op.head else plain


def change_element(m):
    """Compute in another type than `f32`."""
    element = m.pick(_ELEMENTS)
    text = re.sub(r"-?\d\.\d+e[-+]\d+(?=>? : [\w<]*f32)", _ELEMENTS[element], str(m))
    if element.startswith("i"):
        text = re.sub(r'"arith\.(add|sub|mul)f"(\(.*?\)) <\{.*?\}>', r'"arith.\1i"\2', text)
    m.symbols[:] = [re.sub(r"f32\b", element, text)]


def delay_tensor(m):
    """A tensor goes through two ops that cancel, one where it is defined and one where it is used."""
    site, number, value = m.pick(use for use in _uses(m) if re.fullmatch(r"tensor<(\d+x)+f32>", use[2].type))
    early = next(other for other in m.sites if value in other.visible)
    packed, result = f"%{m.fresh()}", m.value(value.type)
    if m.chance(0.5):
        first = f"{packed} = arith.negf {value.name} : {value.type}"
        second = f"{result.name} = arith.negf {packed} : {value.type}"
    else:
        sizes = [int(size) for size in re.findall(r"(\d+)x", value.type)]
        wide = value.type.replace(f"<{sizes[0]}x", f"<{2 * sizes[0]}x")
        part = f"{[0] * len(sizes)} {sizes} {[1] * len(sizes)}"
        first = f"{packed}_e = tensor.empty() : {wide}\n"
        first += f"{packed} = tensor.insert_slice {value.name} into {packed}_e{part} : {value.type} into {wide}"
        second = f"{result.name} = tensor.extract_slice {packed}{part} : {wide} to {value.type}"
    site.op.replace_operand(number, result)
    site.insert(second)
    early.insert(first)


def probe(m):
    """Add accesses to a buffer, mostly one that is copied, through a random chain of views, copies and calls."""
    copied = m.copied() if m.chance(0.7) else set()
    choices = [(site, value) for site in m.sites for value in site.visible if is_probed(value)]
    site, value = m.pick([choice for choice in choices if choice[1].name in copied] or choices)
    site.insert(Probe(m, site.visible).start(value))


def probe_new_argument(m):
    """The same for a new argument, of a shape and an element type that few seeds have."""
    value, sites = m.argument(f"memref<{m.pick(_SHAPES)}x{m.pick(('f32', 'f32', *_ELEMENTS))}>")
    site = m.pick(sites)
    site.insert(Probe(m, site.visible).start(value))


def _statements(m):
    """The sites of all ops but terminators."""
    return [site for site in m.sites if site.index < len(site.block.ops) - 1]


def _uses(m):
    return [(site, number, value) for site in m.sites for number, value in enumerate(site.op.operands)]


def _span(m):
    site = m.pick(site for site in _statements(m) if site.op.name != "arith.constant")
    return site.block, site.index, min(site.index + m.pick((1, 1, 2, 2, 3, 4, 6)), len(site.block.ops) - 1)


def _escaping(m, ops, prefix=""):
    """The results of `ops` that other ops use, if their type starts with `prefix`."""
    inside = set(walk(ops))
    used = {value for op in walk(m.symbols) if op not in inside for value in op.operands}
    return [value for op in ops for value in op.results if value in used and value.type.startswith(prefix)]


KEEP_ALIASES = {wrap: 2, outline: 4, stage: 4, hide_layout: 1, align: 2, change_element: 1, delay_tensor: 4}
"""The mutations that make no two operands overlap, with their weights."""
MUTATIONS = KEEP_ALIASES | {
    probe: 10,
    probe_new_argument: 16,
    swap_operand: 3,
    delete: 1,
    duplicate: 1,
    move: 2,
    apply_twice: 3,
    shift_view: 1,
}

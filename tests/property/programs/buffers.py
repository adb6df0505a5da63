"""A whole program on memrefs."""

from programs import views
from programs.control import CONTROL
from programs.function import Function
from programs.idioms import IDIOMS
from programs.regions import REGIONS

SHAPES = {shape.__name__: shape for shape in (*IDIOMS, *REGIONS, *CONTROL)}
_SIZES = ((4,), (4,), (6,), (8,), (5,), (4, 4), (4, 4), (2, 4), (3, 2), (2, 2, 2), (None,), (None, 4), (2, None))


def buffer_program(random, shapes=tuple(SHAPES), *, managed_by_pass=False):
    """The text of a program made of these shapes. With `managed_by_pass` it suits the deallocation pipeline."""
    f = Function(random)
    f.managed_by_pass = managed_by_pass
    f.frees = not managed_by_pass and f.chance(0.7)
    f.noise = f.pick(0, 0.15, 0.3, 0.5)

    def statement(f, sizes):
        allowed = [SHAPES[name] for name in shapes if len(f.scopes) < 3 or SHAPES[name] not in CONTROL]
        shape = f.pick(*allowed or IDIOMS)
        shape(f, sizes, statement) if shape in CONTROL else shape(f, sizes)

    sizes = f.pick(*_SIZES)
    if None in sizes:
        sizes = _dynamic(f, sizes)
    for _ in range(f.pick(1, 1, 2, 2, 3)):
        statement(f, sizes)
        if f.scopes[0].owned and f.chance(0.3):
            f.free(f.pick(*f.scopes[0].owned))

    results = [buffer for buffer in f.scopes[0].owned if f.chance(0.15)]
    for buffer in results:
        f.scopes[0].owned.remove(buffer)
    borrowed = [buffer for buffer in f.visible if all(root.startswith("%arg") for root in buffer.roots)]
    if borrowed and f.chance(0.08):
        results.append(f.pick(*borrowed))
    return f.text([*results, f.log()] if "log" in f.cache else results)


def _dynamic(f, sizes):
    """Take the dynamic size from a first argument."""
    first = views.Buffer("", sizes, views.NONE)
    name = f.argument(first.type)
    size = f.early(f"memref.dim {name}, {f.index(sizes.index(None))} : {first.type}", "n")
    sizes = tuple(size if found is None else found for found in sizes)
    f.keep(views.Buffer(name, sizes, frozenset([name])))
    return sizes

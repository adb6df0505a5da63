"""Calls of private functions that read, write, free, return or recurse."""

from dataclasses import replace

from programs import accesses, views
from programs.accesses import renamed
from programs.function import Function, is_static, listed


def _callee(f, *buffers):
    """A new function with these parameter types, and its parameters."""
    callee = Function(f.random)
    callee.names, callee.frees, callee.managed_by_pass = f.names, f.frees, f.managed_by_pass
    # With no scalar parameters, its own scalars are constants.
    constants = {"f32": "2.5 : f32", "index": "1 : index", "i1": "true"}
    callee.scalar_argument = lambda type_: callee.early(f"arith.constant {constants[type_]}")
    parameters = []
    for buffer in buffers:
        name = callee.argument(buffer.type)
        sizes = [
            size if isinstance(size, int) else callee.early(f"memref.dim {name}, {callee.index(axis)} : {buffer.type}")
            for axis, size in enumerate(buffer.shape)
        ]
        parameters.append(replace(renamed(buffer, name), shape=tuple(sizes)))
    return callee, parameters


def _define(f, callee, results=(), name=None):
    name = name or f.symbol("helper")
    f.symbols.append(callee.text(results, name, "private ").rstrip())
    return name


def _call(name, operands, result=None):
    types = listed(operand.type for operand in operands)
    return f"func.call {name}({listed(operands)}) : ({types}) -> ({result.type if result else ''})"


def call_reader(f, source):
    callee, [parameter] = _callee(f, source)
    accesses.read(callee, parameter)
    log = callee.log()
    result = f.own(renamed(log, f.value(_call(_define(f, callee, [log]), [source], log))))
    accesses.read(f, result)
    f.free(result)


def call_writer(f, target):
    """Sometimes through a second function, or through a global that the call does not name."""
    symbols = [root for root in sorted(target.roots) if root.startswith("@") and target.name.startswith("%g")]
    callee, parameters = _callee(f, *([] if symbols else [target]))
    if symbols:
        parameters = [renamed(target, callee.value(f"memref.get_global {symbols[0]} : {target.type}"))]
    f.pick(accesses.fill, accesses.store, lambda g, b: accesses.elementwise(g, [b], b))(callee, parameters[0])
    name, operands = _define(f, callee), [] if symbols else [target]
    if f.chance(0.25):
        outer, parameters = _callee(f, *operands)
        outer.emit(_call(name, parameters))
        name = _define(f, outer)
    f.emit(_call(name, operands))


def call_compute(f, source, target):
    """The callee may stage its result, and then the caller may pass it overlapping buffers."""
    callee, [inner_source, inner_target] = _callee(f, source, target)
    inner_target = replace(inner_target, shape=inner_source.shape)
    staged = bool(source.roots & target.roots) or f.chance(0.5)
    result = views.allocate(callee, inner_source.shape) if staged else inner_target
    f.pick(accesses.almost_copy, lambda g, a, b: accesses.elementwise(g, [a], b))(callee, inner_source, result)
    if staged:
        accesses.copy(callee, result, inner_target)
    name = _define(f, callee)
    f.emit(_call(name, [source, target]))
    if target.type == source.type and staged and source.writable and f.chance(0.3):
        f.emit(_call(name, [source, source]))


def call_consumer(f, source):
    """The callee frees the copy that it is given."""
    given = views.allocate(f, source.shape, heap=True)
    accesses.copy(f, source, given)
    f.scopes[-1].owned.remove(given)
    callee, [parameter] = _callee(f, given)
    accesses.read(callee, callee.own(parameter))
    log = callee.log()
    accesses.read(f, f.own(renamed(log, f.value(_call(_define(f, callee, [log]), [given], log)))))


def call_returning(f, source):
    """What a callee returns: its argument, or a copy that it may have updated."""
    callee, [parameter] = _callee(f, source)
    if f.chance(0.4):
        return replace(source, name=f.value(_call(_define(f, callee, [parameter]), [source], source)))
    result = views.allocate(callee, parameter.shape, heap=True)
    accesses.copy(callee, parameter, result)
    if f.chance(0.5):
        accesses.elementwise(callee, [result], result)
    callee.scopes[0].owned.remove(result)
    name = f.value(_call(_define(f, callee, [result]), [source], result))
    return f.own(replace(renamed(result, name), shape=source.shape))


def call_cloning(f, source):
    """What ownership-based deallocation makes of a callee that returns its argument or a new buffer."""
    callee, [parameter] = _callee(f, source)
    flag, result = callee.argument("i1"), renamed(parameter, callee.fresh())
    with callee.region(f"{result} = scf.if {flag} -> ({result.type}) {{", footer=None):
        made = views.allocate(callee, parameter.shape, heap=True)
        accesses.elementwise(callee, [parameter], made)
        callee.scopes[-1].owned.remove(made)
        callee.terminate(f"scf.yield {made.typed}")
    with callee.region("} else {"):
        clone = callee.value(f"bufferization.clone {parameter.typed} to {result.type}")
        callee.terminate(f"scf.yield {clone} : {result.type}")
    call = f"func.call {_define(f, callee, [result])}({source}, {f.condition()})"
    return f.own(renamed(source, f.value(f"{call} : ({source.type}, i1) -> {source.type}")))


def call_recursive(f, target):
    """Each level takes a snapshot around the next; the bottom one may write."""
    if not is_static(target.shape):
        return
    callee, [parameter] = _callee(f, target)
    depth, name = callee.argument("index"), f.symbol("recurse")
    signature = f"({target.type}, index) -> ()"
    deeper = callee.value(f"arith.cmpi ugt, {depth}, {callee.index(0)} : index")
    with callee.region(f"scf.if {deeper} {{", footer=None):
        saved = accesses.snapshot(callee, parameter)
        less = callee.value(f"arith.subi {depth}, {callee.index(1)} : index")
        callee.emit(f"func.call {name}({parameter}, {less}) : {signature}")
        accesses.elementwise(callee, [saved], parameter, accumulate=f.chance(0.7))
    with callee.region("} else {"):
        if f.chance(0.7):
            accesses.store(callee, parameter)
    f.emit(f"func.call {_define(f, callee, name=name)}({target}, {f.trips()}) : {signature}")

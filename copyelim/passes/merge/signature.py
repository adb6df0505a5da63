"""Let a private function take a strided memref, so that its callers need not stage a contiguous copy."""

from __future__ import annotations

from copyelim.alias.access import Access, Needs
from copyelim.alias.buffer import Buffer
from copyelim.alias.overlap import Proof
from copyelim.alias.program import Program
from copyelim.ir import layout
from copyelim.ir.edit import Edits
from copyelim.ir.nodes import Op, Value
from copyelim.ir.types import MemRef, memref
from copyelim.ops import func, views
from copyelim.ops import memref as memref_ops
from copyelim.ops.emit import Emitter
from copyelim.ops.registry import VIEWS
from copyelim.passes import cost
from copyelim.passes.merge.images import Image
from copyelim.passes.verdict import Attempt, Note, Plan


def can_widen(program: Program, access: Access, image: Image) -> bool:
    parameter = _parameter(program, access)
    if not parameter or _key(parameter) in program.fruitless:
        return False
    changes = _retyped(parameter, _wider(parameter, image))
    return changes is not None and all(map(program.vocabulary.lowers_view, list(changes.values())[1:]))


def widen(attempt: Attempt, calls: list[tuple[Access, Image]], proof: Proof) -> Plan:
    """Change the first of the callees. The merge is found again afterwards."""
    access, image = calls[0]
    parameter = _parameter(attempt.program, access)
    assert parameter
    callee, type_ = parameter.block.owner, _wider(parameter, image)
    sites = attempt.program.call_sites[callee]

    def apply(edits: Edits) -> None:
        changes = _retyped(parameter, type_)
        assert changes
        edits.retype_argument(parameter, type_.text)
        for value, new in list(changes.items())[1:]:
            assert value.op
            twin = edits.insert(edits.clone(value.op, value.op.operands, [new.text]), value.op)
            edits.replace_uses(value, twin.result)
            edits.erase(value.op)
        for _, call in sites:
            operand = call.operands[parameter.index]
            edits.set_operand(call, parameter.index, Emitter(edits, call).cast(operand, type_))

    involved: list[Op | Buffer] = [callee, *(caller for caller, _ in sites)]
    return Plan(
        Note("{0} can take the strided memref", callee), apply, proof, reshapes=involved, prepares=_key(parameter)
    )


def _parameter(program: Program, access: Access) -> Value | None:
    callee = program.symbols.get(func.callee_name(access.op) or "")
    if not callee or not program.can_change_calls(callee) or callee in program.generic_form:
        return None
    if program.builders[callee].graph.on_device:  # There, memrefs are often passed as bare pointers.
        return None
    if "bufferization.buffer_layout" in func.attributes_at(callee, "arg_attrs", access.index):
        return None
    return callee.body.args[access.index]


def _key(parameter: Value) -> object:
    return "signature", parameter.location


def _wider(parameter: Value, image: Image) -> MemRef:
    assert image.type
    return layout.join(memref(parameter.type), image.type)


def _retyped(parameter: Value, type_: MemRef) -> dict[Value, MemRef] | None:
    """The new type of the parameter and of each view of it. None if a user cannot take that, or would slow down."""
    if type_ == memref(parameter.type) or not memref(parameter.type).plain or _has_demands(parameter):
        return None
    changes = {parameter: type_}
    pending = [parameter]
    while pending:
        value = pending.pop()
        for user in value.users:
            new = _view_type(user, changes[value])
            accesses = [access for access in user.accesses if access.view is value.view]
            if new:
                changes[user.result] = new
                pending.append(user.result)
            elif not all(_takes(access, changes[value]) for access in accesses) or not (accesses or _asks_size(user)):
                return None
    return changes


def _has_demands(parameter: Value) -> bool:
    return not parameter.view or bool(parameter.view.root.demands)


def _takes(access: Access, type_: MemRef) -> bool:
    keeps_stride = type_.strides[-1:] == memref(access.view.value.type).strides[-1:]
    if not (access.needs is Needs.ELEMENTS or (access.needs is Needs.UNIT_STRIDE and keeps_stride)):
        return False
    return not cost.becomes_strided_copy(access, type_) and (keeps_stride or not cost.walks_rows(access))


def _asks_size(op: Op) -> bool:
    return memref_ops.queried_axis(op) is not None


def _view_type(op: Op, source: MemRef) -> MemRef | None:
    """The result type of a view op that means the same for every layout."""
    kind = VIEWS.get(op.kind)
    return kind.retype(op, source) if kind and kind.fits is views.always else None

"""A caller's live `ir.Module`: print it, and move the functions that a rewrite changed back into it.

The module may come from any build of the bindings, so everything here is reached through the module's own objects.
"""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, Protocol, TypeVar, runtime_checkable

from copyelim.errors import CopyelimError
from copyelim.options import Options

T = TypeVar("T")

_PACKAGES = {"iree.compiler": "iree", "mlir": "upstream"}
_RESOURCE = re.compile(r'"(?:[^"\\]|\\.)*"|(dense_resource<"?)((?<=")(?:[^"\\]|\\.)*|[\w$.-]+)')


@runtime_checkable
class Module(Protocol):
    """An `ir.Module` of any build of the MLIR Python bindings."""

    @property
    def body(self) -> Any: ...

    @property
    def context(self) -> Any: ...

    @property
    def operation(self) -> Any: ...

    def parse(self, *args: Any, **kwargs: Any) -> Any: ...


def printed(module: Module, *, generic: bool = False) -> str:
    """The module with its locations. The local scope leaves out the data of resources, which may be gigabytes."""
    return _print(module.operation, generic=generic)


def on_text(module: Module, options: Options, job: Callable[[str, Options], T]) -> T:
    """Run `job` on the module's text, read by the caller's own bindings where they are ones that we know."""
    if options.bindings == "auto":
        package = type(module).__module__.partition("._mlir_libs")[0]
        options = replace(options, bindings=_PACKAGES.get(package, "auto"))
    try:
        return job(printed(module), options)
    except CopyelimError as error:
        # The caller's context may know dialects that ours does not. Their ops can be read in generic form.
        try:
            return job(printed(module, generic=True), options)
        except CopyelimError:
            raise error from None


def update(module: Module, text: str) -> None:
    """Make `module` say what `text` says, leaving alone each function that already does."""
    # Parsing a resource declares a new one. So those in `text` get a mark, and are swapped for the module's own.
    mark = f"copyelim{os.urandom(6).hex()}_"
    marked = _RESOURCE.sub(lambda match: f"{match[1]}{mark}{match[2]}" if match[1] else match[0], text)
    try:
        scratch = module.parse(marked, module.context)
    except Exception as error:
        raise CopyelimError(f"the module is unchanged, as its own bindings cannot read the rewrite: {error}") from None
    if mark in marked:
        _restore_resources(module.operation, scratch.operation, mark)
    _merge(module.operation, scratch.operation)
    # Erasing, unlike dropping the module, tells old bindings to forget their handles to these ops.
    for op in _children(scratch.operation):
        if not len(op.results) and not len(op.operands):
            op.erase()


def _print(op: Any, *, generic: bool = False) -> str:
    return str(op.get_asm(enable_debug_info=True, use_local_scope=True, print_generic_op_form=generic))


def _children(op: Any) -> list[Any]:
    return [child.operation for region in op.regions for block in region.blocks for child in block.operations]


def _descendants(op: Any) -> Iterator[Any]:
    todo = [op]
    while todo:
        yield (op := todo.pop())
        todo += _children(op)


def _attributes(op: Any) -> dict[str, Any]:
    named = (op.attributes[index] for index in range(len(op.attributes)))
    return {each.name: each.attr for each in named}


def _restore_resources(old: Any, new: Any, mark: str) -> None:
    originals = {
        text: attribute
        for op in _descendants(old)
        for attribute in _attributes(op).values()
        if "dense_resource<" in (text := str(attribute))
    }
    for op in _descendants(new):
        for name, attribute in _attributes(op).items():
            if mark in (text := str(attribute)):
                original = originals.get(text.replace(mark, ""))
                if original is None:
                    raise CopyelimError(f"the module is unchanged, as the rewrite would detach a resource: {op.name}")
                op.attributes[name] = original


def _merge(old: Any, new: Any) -> None:
    """Make `old` equal to `new`, at the cost of `new`. Handles to `old` itself stay valid."""
    if _is_container(old) and _is_container(new):
        _merge_children(old, new)
    elif _print(old) == _print(new):
        return
    else:
        for ours, theirs in zip(old.regions, new.regions, strict=True):
            outgoing, incoming = list(ours.blocks), list(theirs.blocks)
            for block in outgoing:
                block.append_to(theirs)
            for block in incoming:
                block.append_to(ours)
    before, after = _attributes(old), _attributes(new)
    for name in before.keys() - after.keys():
        del old.attributes[name]
    for name, attribute in after.items():
        if name not in before or str(before[name]) != str(attribute):
            old.attributes[name] = attribute


def _is_container(op: Any) -> bool:
    """Whether `op` holds functions and the like, which share no values and so can be replaced one by one."""
    return (
        "function_type" not in op.attributes
        and len(op.regions) == 1
        and len(op.regions[0].blocks) == 1
        and not len(op.regions[0].blocks[0].arguments)
        and not any(len(child.results) or len(child.operands) for child in _children(op))
    )


def _merge_children(old: Any, new: Any) -> None:
    existing = _by_identity(old)
    previous = None
    for key, op in _by_identity(new).items():
        if key in existing:
            previous = existing.pop(key)
            _merge(previous, op)
            continue
        if previous is not None:
            op.move_after(previous)
        elif siblings := _children(old):
            op.move_before(siblings[0])
        else:
            old.regions[0].blocks[0].append(op)
        previous = op
    for op in existing.values():
        op.erase()


def _by_identity(container: Any) -> dict[tuple[str, str, int], Any]:
    """The children by op name, symbol, and rank among those that share both."""
    seen: Counter[tuple[str, str]] = Counter()
    children = {}
    for op in _children(container):
        key = (op.name, str(op.attributes["sym_name"]) if "sym_name" in op.attributes else "")
        seen[key] += 1
        children[(*key, seen[key])] = op
    return children

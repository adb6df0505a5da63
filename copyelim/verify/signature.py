"""What a caller must know to call a function: plain data, which is sent to the child process."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from typing import Any

from copyelim.verify.arguments import may_be_negative, promised_distinct
from copyelim.verify.symbols import Module, Symbol
from copyelim.verify.toolchain import CannotRun

_TYPES = {"index": "<i8", "i1": "?", "bf16": "<u2", "complex<f32>": "<c8", "complex<f64>": "<c16"}
_TYPES |= {f"f{8 * width}": f"<f{width}" for width in (2, 4, 8)}
_TYPES |= {f"{sign}i{8 * width}": f"<i{width}" for width in (1, 2, 4, 8) for sign in ("", "s", "u")}
_FREES = re.compile(r'"\w+\.(?:de|re)alloc"|@free\b')
_READS_ADDRESSES = re.compile(r'"(?:memref\.extract_aligned_pointer_as_index|bufferization\.dealloc|llvm\.|ptr\.)')
_CONSTANT = re.compile(r'"arith\.constant"\(\) <\{value = (\d+) : index')


@dataclass(frozen=True)
class Scalar:
    element: str

    @property
    def dtype(self) -> str:
        """The numpy type with the same bits."""
        return _TYPES[self.element]


@dataclass(frozen=True)
class Buffer(Scalar):
    """A memref or a tensor. None stands for a dynamic number."""

    shape: tuple[int | None, ...]
    strides: tuple[int | None, ...] | None = None
    """None for the identity layout."""
    offset: int | None = 0
    is_tensor: bool = False
    distinct: bool = False
    """Whether the program is promised that this argument overlaps no other."""
    alignment: int = 1
    """What `llvm.align` promises of this argument, in bytes."""
    read_only: bool = False
    """Whether this is a tensor argument whose buffer the function must leave alone."""


@dataclass(frozen=True)
class Global:
    """A mutable global."""

    name: str
    type: Buffer
    public: bool
    initialized: bool


@dataclass(frozen=True)
class Signature:
    name: str
    arguments: tuple[Scalar, ...]
    results: tuple[Scalar, ...]
    globals: tuple[Global, ...]
    """Those that the function can reach."""
    numbers: tuple[int, ...]
    """Sizes and constants in the function: good guesses for a dynamic size."""
    has_tensors: bool
    frees: bool
    """Whether the code has a deallocation, on whatever path."""
    reads_addresses: bool
    """Whether the code can tell where the allocator put a buffer."""
    signed: tuple[int, ...] = ()
    """The integer arguments that may be given a negative value."""
    hides_promise: bool = False
    """Whether all arguments count as distinct, because the code promises that of a memref of unknown origin."""
    changed_callees: tuple[str, ...] = ()
    """The functions that it may call and whose code differs in the other version."""

    @property
    def state(self) -> list[str]:
        """The globals through which only the module's own functions affect each other."""
        return [found.name for found in self.globals if not found.public]


def has_tensors(text: str) -> bool:
    """Whether an op in this generic text takes or gives a tensor."""
    return bool(re.search(r"(\(|, |-> )tensor<", text))


def signature_of(module: Module, name: str, ir: Any) -> Signature:
    """Describe a function. `ir` is the bindings' module, whose current context parses the types."""
    reached = module.reachable([name])
    code = "".join(symbol.text for symbol in reached if symbol.op != "memref.global")
    header = module.symbols[name].header
    try:
        properties = ir.DictAttr(ir.Attribute.parse(header[header.index("<{") + 1 : header.rindex("}>") + 1]))
    except ir.MLIRError:
        raise CannotRun("its signature has a type that the bindings cannot read") from None
    function = ir.FunctionType(ir.TypeAttr(properties["function_type"]).value)
    attributes = list(map(ir.DictAttr, ir.ArrayAttr(properties["arg_attrs"]))) if "arg_attrs" in properties else []
    promised = promised_distinct(module.symbols[name], reached)
    numbers = {int(n) for n in _CONSTANT.findall(code) + re.findall(r"(?<=[<x])\d+(?=x)", code)}

    def argument(index: int, type_: Any) -> Scalar:
        given = attributes[index] if attributes else {}
        kind = _describe(type_, ir, promised is None or index in promised or "llvm.noalias" in given)
        if isinstance(kind, Buffer) and kind.is_tensor and "bufferization.writable" in given:
            kind = replace(kind, read_only=not ir.BoolAttr(given["bufferization.writable"]).value)
        if isinstance(kind, Buffer) and "llvm.align" in given:
            return replace(kind, alignment=ir.IntegerAttr(given["llvm.align"]).value)
        return kind

    return Signature(
        name,
        tuple(argument(index, found) for index, found in enumerate(function.inputs)),
        tuple(_describe(found, ir) for found in function.results),
        tuple(_global(symbol, ir) for symbol in reached if is_mutable_global(symbol)),
        tuple(sorted(n for n in numbers if n <= 1024)),
        has_tensors(code),
        bool(_FREES.search(code)),
        bool(_READS_ADDRESSES.search(code)),
        tuple(
            index
            for index, found in enumerate(map(str, function.inputs))
            if re.fullmatch(r"index|s?i(8|16|32|64)", found)
            and may_be_negative(module.symbols[name], index, is_index=found == "index", code=code)
        ),
        hides_promise=promised is None,
    )


def is_mutable_global(symbol: Symbol) -> bool:
    return symbol.op == "memref.global" and not re.search(r"[{ ]constant,", symbol.header[:100])


def _global(symbol: Symbol, ir: Any) -> Global:
    header = symbol.header
    end = header.rindex("}>")
    described = _describe(ir.Type.parse(header[header.rindex(" type = ", 0, end) + len(" type = ") : end]), ir)
    assert isinstance(described, Buffer)
    return Global(symbol.name, described, symbol.public, "initial_value = " in header)


def _describe(found: Any, ir: Any, distinct: bool = False) -> Scalar:
    is_tensor = isinstance(found, ir.RankedTensorType)
    shaped = is_tensor or isinstance(found, ir.MemRefType)
    element = str(found.element_type if shaped else found)
    if element not in _TYPES or (not shaped and element.startswith("complex")):
        raise CannotRun(f"values of type {found} are not supported at its boundary")
    if not shaped:
        return Scalar(element)

    def known(number: int) -> int | None:
        return None if number == ir.ShapedType.get_dynamic_size() else number

    shape = tuple(map(known, found.shape))
    if is_tensor or not re.search(r"strided<|affine_map<", str(found)):
        return Buffer(element, shape, is_tensor=is_tensor, distinct=distinct or is_tensor)
    try:
        strides, offset = found.get_strides_and_offset()
    except RuntimeError:
        raise CannotRun(f"the layout of {found} is not strided") from None
    return Buffer(element, shape, tuple(map(known, strides)), known(offset), distinct=distinct)

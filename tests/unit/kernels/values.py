"""What the ops without control flow or memory compute. Vectors are numpy arrays of Python values."""

import functools
import math
import operator
import re
import struct

import numpy as np

from copyelim.ir.syntax import DYNAMIC, integers

_COMPARISONS = [operator.eq, operator.ne, *[operator.lt, operator.le, operator.gt, operator.ge] * 2]


def _maxnum(a, b):
    return b if math.isnan(a) else a if math.isnan(b) else max(a, b)


_SCALAR = {
    **dict.fromkeys(["addi", "addf", "add"], operator.add),
    **dict.fromkeys(["subi", "subf"], operator.sub),
    **dict.fromkeys(["muli", "mulf"], operator.mul),
    **dict.fromkeys(["extui", "index_cast", "index_castui"], int),
    "divf": operator.truediv,
    "divui": operator.floordiv,
    "remui": operator.mod,
    "shli": operator.lshift,
    "ori": operator.or_,
    "andi": operator.and_,
    "minsi": min,
    "maxsi": max,
    "maxnumf": _maxnum,
    "exp": math.exp,
    "select": lambda condition, a, b: a if condition else b,
}


def _defined(function):
    """Whatever is computed from an uninitialised value is uninitialised."""
    return lambda *args: None if any(arg is None for arg in args) else function(*args)


@functools.cache
def shape_of(type_):
    return tuple(
        None if size == "?" else int(size) for size in re.findall(r"(?<=[<x])(\d+|\?)(?=x)", type_.split(",")[0])
    )


def mixed(static, dynamic):
    """`dynamic` is an iterator over the operands that stand for the `?` entries."""
    return [next(dynamic) if entry == DYNAMIC else entry for entry in integers(static)]


@functools.cache
def _compile(affine_map):
    inputs, results = re.fullmatch(r"affine_map<(.*) -> \((.*)\)>", affine_map).groups()
    names = ", ".join(re.findall(r"\w+", inputs))
    return eval(f"lambda {names}: [{results.replace('floordiv', '//').replace('mod', '%')}]")


def apply(affine_map, operands):
    return _compile(affine_map)(*operands)


@functools.cache
def _constant(literal, type_):
    word = re.match(r"(?:dense<)?([^ >]+)", literal)[1]
    if word in ("true", "false"):
        value = word == "true"
    elif word.startswith("0x"):
        value = struct.unpack(">e" if "f16" in type_ else ">f", bytes.fromhex(word[2:]))[0]
    else:
        value = float(word) if "." in word else int(word)
    return np.full(shape_of(type_), value, object) if type_.startswith("vector") else value


def _delinearize(op, args):
    rest, found = args[0], []
    basis = mixed(op.attrs["static_basis"], iter(args[1:]))
    for size in basis[::-1][: len(op.results) - 1]:
        rest, index = divmod(rest, size)
        found.append(index)
    return [rest, *found[::-1]]


def _linearize(op, args):
    count = len(op.segments()[0])
    basis, total = mixed(op.attrs["static_basis"], iter(args[count:])), args[0]
    for index, size in zip(args[1:count], basis[len(basis) - count + 1 :], strict=True):
        total = total * size + index
    return total


def compute(op, args):
    """The op's results."""
    name, type_ = op.name.rpartition(".")[2], op.results[0].type
    if name == "constant":
        return [_constant(op.attrs["value"], type_)]
    if op.name in ("affine.apply", "affine.min", "affine.max"):
        return [(max if name == "max" else min)(apply(op.attrs["map"], args))]
    if name == "delinearize_index":
        return _delinearize(op, args)
    if name == "linearize_index":
        return [_linearize(op, args)]
    if name in ("ordinal", "index_hint", "int"):
        return args
    if name == "create_mask":
        lanes = np.indices(shape_of(type_))
        return [np.all([lane < on for lane, on in zip(lanes, args, strict=True)], axis=0)]
    if name == "broadcast":
        return [np.full(shape_of(type_), args[0], object)]
    if name == "multi_reduction":
        return [functools.reduce(_defined(_SCALAR[re.search(r"<(\w+)>", op.attrs["kind"])[1]]), args[0].flat, args[1])]
    function = _defined(_COMPARISONS[integers(op.attrs["predicate"])[0]] if name == "cmpi" else _SCALAR[name])
    return [np.frompyfunc(function, len(args), 1)(*args) if type_.startswith("vector") else function(*args)]

"""Respellings of linalg ops."""

from __future__ import annotations

import re
from collections.abc import Iterator

from copyelim.source import scan
from copyelim.source.draft import Edit
from copyelim.source.scan import Malformed, Site, Span

# For each function: its op on floats, integers, complex numbers and booleans.
_SCALAR_OPS: dict[str, tuple[str, ...]] = {
    "add": ("arith.addf", "arith.addi", "complex.add", "arith.ori"),
    "sub": ("arith.subf", "arith.subi", "complex.sub"),
    "mul": ("arith.mulf", "arith.muli", "complex.mul", "arith.andi"),
    "div": ("arith.divf", "arith.divsi", "complex.div"),
    "div_unsigned": ("", "arith.divui"),
    "max": ("arith.maximumf", "arith.maxsi"),
    "min": ("arith.minimumf", "arith.minsi"),
    "max_signed": ("arith.maximumf", "arith.maxsi"),
    "min_signed": ("arith.minimumf", "arith.minsi"),
    "max_unsigned": ("arith.maximumf", "arith.maxui"),
    "min_unsigned": ("arith.minimumf", "arith.minui"),
    "powf": ("math.powf",),
    "abs": ("math.absf",),
    "negf": ("arith.negf",),
    "square": ("arith.mulf", "arith.muli"),
    "reciprocal": ("arith.divf",),
    "select": ("arith.select",) * 4,
}
_MATH = ("exp", "log", "ceil", "floor", "round", "sqrt", "rsqrt", "tanh", "erf")
NAMED_ELEMENTWISE = tuple(
    f"linalg.{name}" for name in (*_SCALAR_OPS, *_MATH) if not re.fullmatch(r"m.._(un)?signed", name)
)
_FUNCTION = re.compile(r"#linalg\.(?:unary_fn|binary_fn|elementwise_kind)\s*<\s*(\w+)\s*>")
_KIND = re.compile(r"\s*kind\s*=\s*#linalg\.elementwise_kind\s*<\s*(\w+)\s*>|\s*(?:kind\s*=\s*)?<\s*(\w+)\s*>")
_MAPS = re.compile(r"\s*indexing_maps\s*=\s*(?=\[)")
_INTEGER = re.compile(r"[su]?i(\d+)")
_FLOAT = re.compile(r"[bt]?f(\d+)\w*")


def elementwise_as_generic(site: Site) -> Iterator[Edit]:
    """`linalg.add`, `linalg.elemwise_binary`, `linalg.elementwise` and their kin, as a `linalg.generic`."""
    if site.generic:
        yield from _rename_to_generic(site)
        return
    draft, code = site.draft, site.draft.code
    kind = _KIND.match(code, site.end)
    index = kind.end() if kind else site.end
    keyword = _MAPS.match(code, index)
    maps = scan.group(code, keyword.end(), "[") if keyword else None
    index = maps.end if maps else index
    leading = scan.group(code, index, "{")
    ins = scan.operands(code, leading.end if leading else index, "ins")
    outs = scan.operands(code, ins.span.end, "outs")
    trailing = scan.group(code, outs.span.end, "{")
    if not ins.types or len(outs.types) != 1:
        return
    attributes = {key: spans for braces in (leading, trailing) if braces for key, spans in _entries(site, braces)}
    function = (kind[1] or kind[2]) if kind else site.name.removeprefix("linalg.")
    if function.startswith("elemwise_"):
        named = _FUNCTION.search(attributes["fun"][1].of(code)) if "fun" in attributes else None
        function = named[1] if named else "exp" if function == "elemwise_unary" else "add"
    unsigned = "cast" in attributes and "cast_unsigned" in attributes["cast"][1].of(code)
    types = ins.types + outs.types
    body = _body(function, [scan.shape(draft, type_)[1] for type_ in types], "elemwise_" in site.name, unsigned)
    others = ", ".join(entry.of(draft.text) for key, (entry, _) in attributes.items() if key not in ("fun", "cast"))
    rank, identities = _identity_maps(site, types)
    loops = ", ".join(['"parallel"'] * rank)
    traits = f"indexing_maps = {maps.of(draft.text) if maps else identities}, iterator_types = [{loops}]"
    yield Edit(site.start, ins.span.start, f"linalg.generic {{{traits}}} ")
    yield Edit(outs.span.end, (trailing or outs.span).end, f" attrs = {{{others}}} {body}", site.start)


def _entries(site: Site, braces: Span) -> Iterator[tuple[str, tuple[Span, Span]]]:
    yield from scan.entries(site.draft.code, braces).items()


def _rename_to_generic(site: Site) -> Iterator[Edit]:
    """In generic form the body is already written out."""
    draft, op = site.draft, scan.generic_op(site)
    if not op.properties:
        return
    properties = scan.entries(draft.code, op.properties)
    rank, identities = _identity_maps(site, scan.items(draft.code, op.operand_types.inside))
    kept = [entry.of(draft.text) for key, (entry, _) in properties.items() if key not in ("fun", "cast", "kind")]
    if "indexing_maps" not in properties:
        kept.append(f"indexing_maps = {identities}")
    loops = ", ".join(["#linalg.iterator_type<parallel>"] * rank)
    yield site.renamed("linalg.generic")
    yield Edit(*op.properties, f"{{{', '.join(kept)}, iterator_types = [{loops}]}}")


def _identity_maps(site: Site, types: list[Span]) -> tuple[int, str]:
    """The number of loops, and the indexing maps. Operands without dimensions are broadcast."""
    ranks = [(scan.shape(site.draft, type_)[0] or "").count("x") for type_ in types]
    if not ranks:
        raise Malformed
    dimensions = ", ".join(f"d{index}" for index in range(ranks[-1]))
    return ranks[-1], f"[{', '.join(f'affine_map<({dimensions}) -> ({dimensions if r else str()})>' for r in ranks)}]"


def _body(function: str, elements: list[str], converts: bool, unsigned: bool) -> str:
    *inputs, result = elements
    lines = [f"^bb0({', '.join(f'%copyelim.{index}: {type_}' for index, type_ in enumerate(elements))}):"]
    values = [f"%copyelim.{index}" for index in range(len(inputs))]
    for index, type_ in enumerate(inputs):
        if converts and type_ != result:
            lines.append(
                f"{values[index]}.cast = {_cast(type_, result, unsigned)} {values[index]} : {type_} to {result}"
            )
            values[index] += ".cast"
    if function == "square":
        values *= 2
    elif function == "reciprocal":
        lines.append(f"%copyelim.one = arith.constant 1.0 : {result}")
        values.insert(0, "%copyelim.one")
    family = 3 if result == "i1" else 2 if result.startswith("complex") else 1 if _is_integer(result) else 0
    ops = _SCALAR_OPS.get(function, (f"math.{function}",))
    op = ops[family] if family < len(ops) else ops[min(1, len(ops) - 1)]
    lines += f"%copyelim.result = {op} {', '.join(values)} : {result}", f"linalg.yield %copyelim.result : {result}"
    return f"{{ {' '.join(lines)} }}"


def _is_integer(type_: str) -> bool:
    return type_ == "index" or _INTEGER.fullmatch(type_) is not None


def _cast(source: str, target: str, unsigned: bool) -> str:
    sign = "u" if unsigned else "s"
    if "index" in (source, target):
        return "arith.index_cast"
    if _is_integer(source) != _is_integer(target):
        return f"arith.{sign}itofp" if _is_integer(source) else f"arith.fpto{sign}i"
    widths = [(_INTEGER if _is_integer(source) else _FLOAT).fullmatch(type_) for type_ in (source, target)]
    widens = bool(widths[0] and widths[1] and int(widths[0][1]) < int(widths[1][1]))
    if _is_integer(source):
        return f"arith.ext{sign}i" if widens else "arith.trunci"
    return "arith.extf" if widens else "arith.truncf"


def add_map_argument(site: Site) -> Iterator[Edit]:
    """Give the body of a `linalg.map` an argument for the output."""
    if parts := _map_parts(site):
        arguments, count, inputs, output = parts
        if count == inputs:
            argument = f"%copyelim.out{site.start}: {scan.shape(site.draft, output)[1]}"
            if arguments.start == arguments.end:  # Generic form leaves out the label of a block without arguments.
                yield site.insert(arguments.start, f"^copyelim({argument}):")
            else:
                yield site.insert(arguments.end - 1, f", {argument}" if count else argument)


def drop_map_argument(site: Site) -> Iterator[Edit]:
    """Take the argument for the output away from the body of a `linalg.map`."""
    if parts := _map_parts(site):
        arguments, count, inputs, _ = parts
        if count == inputs + 1:
            written = scan.items(site.draft.code, arguments.inside)
            yield Edit(written[-2].end if inputs else written[-1].start, written[-1].end, "")


def _map_parts(site: Site) -> tuple[Span, int, int, Span] | None:
    """The body's argument list and its length, the number of inputs, and the output's type. None in short form."""
    code = site.draft.code
    if site.generic:
        op = scan.generic_op(site)
        types = scan.items(code, op.operand_types.inside)
        if not op.regions or not types:
            return None
        body = scan.expect(code, op.regions.start + 1, "{")
        label = re.compile(r"\s*\^[\w$.-]+").match(code, body)
        arguments = scan.group(code, label.end(), "(") if label else Span(body, body)
        inputs, output = len(types) - 1, types[-1]
    else:
        ins = scan.operands(code, site.end, "ins")
        outs = scan.operands(code, ins.span.end, "outs")
        if not outs.types:
            return None
        attributes = scan.group(code, outs.span.end, "{")
        arguments = scan.group(code, (attributes or outs.span).end, "(")
        inputs, output = len(ins.types), outs.types[0]
    return arguments and (arguments, code.count("%", *arguments), inputs, output)

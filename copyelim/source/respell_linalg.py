"""Respellings of linalg ops."""

from __future__ import annotations

import re
from collections.abc import Iterator

from copyelim.source import scan, sites
from copyelim.source.draft import Edit
from copyelim.source.scan import Malformed, Span
from copyelim.source.sites import Site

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
    "abs": ("math.absf", "math.absi"),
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
_MAPS_AHEAD = re.compile(r"\s*(?:\{|[^={]*indexing_maps)")
_PLAIN_MAP = re.compile(r"( ins\([^()]*\))? outs\([^()]*\)\s*(\([^()]*\))")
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
    ins = sites.operands(code, leading.end if leading else index, "ins")
    outs = sites.operands(code, ins.span.end, "outs")
    trailing = scan.group(code, outs.span.end, "{")
    if not ins.types or len(outs.types) != 1:
        return
    attributes = dict(entry for braces in (leading, trailing) if braces for entry in scan.entries(code, braces).items())
    function = (kind[1] or kind[2]) if kind else site.name.removeprefix("linalg.")
    if function.startswith("elemwise_"):
        named = _FUNCTION.search(attributes["fun"][1].of(code)) if "fun" in attributes else None
        function = named[1] if named else "exp" if function == "elemwise_unary" else "add"
    unsigned = "cast" in attributes and "cast_unsigned" in attributes["cast"][1].of(code)
    types = ins.types + outs.types
    converts = "elemwise_" in site.name or function == "fill"
    body = _body(function, [scan.shape(draft, type_)[1] for type_ in types], converts, unsigned)
    others = ", ".join(entry.of(draft.text) for key, (entry, _) in attributes.items() if key not in ("fun", "cast"))
    rank, identities = _identity_maps(site, types)
    loops = ", ".join(['"parallel"'] * rank)
    traits = f"indexing_maps = {maps.of(draft.text) if maps else identities}, iterator_types = [{loops}]"
    yield Edit(site.start, ins.span.start, f"linalg.generic {{{traits}}} ")
    yield Edit(outs.span.end, (trailing or outs.span).end, f" attrs = {{{others}}} {body}", site.start)


def converting_fill_as_generic(site: Site) -> Iterator[Edit]:
    """A `linalg.fill` whose value is not of the element type."""
    code = site.draft.code
    if site.generic:
        types = scan.items(code, sites.generic_op(site).operand_types.inside)
    else:
        braces = scan.group(code, site.end, "{")
        ins = sites.operands(code, braces.end if braces else site.end, "ins")
        types = ins.types + sites.operands(code, ins.span.end, "outs").types
    elements = {scan.shape(site.draft, type_)[1] for type_ in types}
    if len(elements) == 2 and all(_is_integer(element) or _FLOAT.fullmatch(element) for element in elements):
        yield from elementwise_as_generic(site)


def matmul_with_maps(site: Site) -> Iterator[Edit]:
    """`linalg.matmul` gained indexing maps, which replaced `linalg.matmul_transpose_a` and its kin."""
    name, _, transposed = site.name.partition("_transpose_")
    if not transposed and not site.generic:
        return
    batch = "b, " if "batch" in name else ""
    results = ("k, m" if transposed == "a" else "m, k", "n, k" if transposed == "b" else "k, n", "m, n")
    maps = ", ".join(f"affine_map<({batch}m, n, k) -> ({batch}{result})>" for result in results)
    if transposed:
        yield site.renamed(name)
    if not site.generic:
        yield site.insert(site.end, f" indexing_maps = [{maps}] ")
    elif (properties := sites.generic_op(site).properties) and "indexing_maps" not in properties.of(site.draft.code):
        yield site.insert(properties.start + 1, f"indexing_maps = [{maps}], ")


def maps_before_operands(site: Site) -> Iterator[Edit]:
    """The `indexing_maps` of a matmul first came last."""
    code = site.draft.code
    if not _MAPS_AHEAD.match(code, site.end):
        return
    braces = scan.group(code, site.end, "{")
    ins = sites.operands(code, braces.end if braces else site.end, "ins")
    index = sites.operands(code, ins.span.end, "outs").span.end
    if arrow := scan.after(code, index, "->"):
        index = (scan.group(code, arrow, "(") or scan.type_at(code, arrow)).end
    if ins.values and (keyword := _MAPS.match(code, index)):
        end = scan.close(code, keyword.end())
        yield site.insert(site.end, site.draft.text[index:end] + " ")
        yield Edit(index, end, "")


def _rename_to_generic(site: Site) -> Iterator[Edit]:
    """In generic form the body is already written out."""
    draft, op = site.draft, sites.generic_op(site)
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
    maps = (f"affine_map<({dimensions}) -> ({dimensions if rank else ''})>" for rank in ranks)
    return ranks[-1], f"[{', '.join(maps)}]"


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
    if function == "fill":
        return f"{{ {' '.join(lines)} linalg.yield {values[0]} : {result} }}"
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
    plain = _PLAIN_MAP.match(site.draft.code, site.end)  # A quick way out for the many that already have it.
    if plain and plain[2].count("%") > (plain[1] or "").count("%"):
        return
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
        op = sites.generic_op(site)
        types = scan.items(code, op.operand_types.inside)
        if not op.regions or not types:
            return None
        body = scan.expect(code, op.regions.start + 1, "{")
        label = re.compile(r"\s*\^[\w$.-]+").match(code, body)
        arguments = scan.group(code, label.end(), "(") if label else Span(body, body)
        inputs, output = len(types) - 1, types[-1]
    else:
        ins = sites.operands(code, site.end, "ins")
        outs = sites.operands(code, ins.span.end, "outs")
        if not outs.types:
            return None
        attributes = scan.group(code, outs.span.end, "{")
        arguments = scan.group(code, (attributes or outs.span).end, "(")
        inputs, output = len(ins.types), outs.types[0]
    return arguments and (arguments, code.count("%", *arguments), inputs, output)

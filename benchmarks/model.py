"""A large program like a transformer after tiling, padding, bufferization and deallocation."""

from __future__ import annotations

from collections.abc import Iterator

LAYERS = 180
"""Gives about 100,000 ops and 10,000 copies."""

_TOKENS, _WIDTH, _CACHED = 16, 128, 64
# Neither divides its dimension, so every tile is padded.
_TILE_ROWS, _TILE = 6, 12
_PROJECTIONS = 9
_HEADER = f"""\
#id = affine_map<(d0, d1) -> (d0, d1)>
#row = affine_map<(d0, d1) -> (d0, 0)>
#rows_left = affine_map<(d0) -> (-d0 + {_TOKENS}, {_TILE_ROWS})>
#columns_left = affine_map<(d0) -> (-d0 + {_WIDTH}, {_TILE})>
"""
_STATE = f"memref<{_TOKENS}x{_WIDTH}xf32>"
_WEIGHT = f"memref<{_WIDTH}x{_WIDTH}xf32>"
_NORM = f"memref<{_TOKENS}x1xf32>"
_CACHE = f"memref<{_CACHED}x{_WIDTH}xf32>"
_GROWN = f"memref<{_CACHED + _TOKENS}x{_WIDTH}xf32>"


def generate(layers: int) -> str:
    """SIZE layers of tiled, padded matmuls with shared fills, and caches that are copied out."""
    arguments = [f"%h0: {_STATE}", f"%out: {_STATE}"]
    for n in range(layers):
        arguments += [f"%w{n}_{p}: {_WEIGHT}" for p in range(_PROJECTIONS)]
        arguments += [f"%{kind}{n}: {_CACHE}, %{kind}_out{n}: {_GROWN}" for kind in "kv"]
    lines = [f"%c{n} = arith.constant {n} : index" for n in (0, 4, _TILE_ROWS, _TILE, _TOKENS, _WIDTH)]
    lines += ["%zero = arith.constant 0.0 : f32"]
    for name, type_ in (("%zeros", _STATE), ("%no_norm", _NORM)):
        lines += [_alloc(name, type_), f"linalg.fill ins(%zero : f32) outs({name} : {type_})"]
    owned = {"%zeros": _STATE, "%no_norm": _NORM}
    for n in range(layers):
        lines += _layer(n, owned)
    for n in range(layers):
        lines += [_copy(f"%{kind}_all{n}", _GROWN, f"%{kind}_out{n}", _GROWN) for kind in "kv"]
    lines += [_copy(f"%h{layers}", _STATE, "%out", _STATE)]
    lines += [f"memref.dealloc {name} : {type_}" for name, type_ in owned.items()]
    body = "\n".join([*lines, "return"]).replace("\n", "\n  ")
    return f"{_HEADER}func.func @forward({', '.join(arguments)}) {{\n  {body}\n}}\n"


def _layer(n: int, owned: dict[str, str]) -> Iterator[str]:
    """One layer. What it allocates is added to `owned`, to be freed at the end as the deallocation passes do."""

    def new(name: str, type_: str) -> str:
        owned[name] = type_
        return _alloc(name, type_)

    value = f"%h{n}"
    for p in range(_PROJECTIONS):
        weight, product, norm = f"%wt{n}_{p}", f"%m{n}_{p}", f"%n{n}_{p}"
        result = f"%h{n + 1}" if p == _PROJECTIONS - 1 else f"%a{n}_{p}"
        if p % 4 == 0:
            yield from (new(norm, _NORM), _copy("%no_norm", _NORM, norm, _NORM), _sum_of_squares(value, norm))
        yield new(weight, _WEIGHT)
        yield f"linalg.transpose ins(%w{n}_{p} : {_WEIGHT}) outs({weight} : {_WEIGHT}) permutation = [1, 0]"
        yield from (new(product, _STATE), _copy("%zeros", _STATE, product, _STATE), _matmul(value, weight, product))
        yield from (new(result, _STATE), _activation(product, f"%n{n}_{p - p % 4}", result))
        value = result
        if p in (1, 2):
            kind = "kv"[p - 1]
            yield new(f"%{kind}_all{n}", _GROWN)
            yield from _append(f"%{kind}{n}", _CACHE, f"%{kind}_all{n}", 0, _CACHED)
            yield from _append(result, _STATE, f"%{kind}_all{n}", _CACHED, _TOKENS)


def _alloc(name: str, type_: str) -> str:
    return f"{name} = memref.alloc() {{alignment = 64 : i64}} : {type_}"


def _copy(source: str, source_type: str, target: str, target_type: str) -> str:
    return f"memref.copy {source}, {target} : {source_type} to {target_type}"


def _append(source: str, type_: str, cache: str, row: int, rows: int) -> list[str]:
    part, view = f"memref<{rows}x{_WIDTH}xf32, strided<[{_WIDTH}, 1], offset: {row * _WIDTH}>>", f"{cache}_from{row}"
    subview = f"{view} = memref.subview {cache}[{row}, 0] [{rows}, {_WIDTH}] [1, 1] : {_GROWN} to {part}"
    return [subview, _copy(source, type_, view, part)]


def _sum_of_squares(source: str, target: str) -> str:
    return f"""\
linalg.generic {{indexing_maps = [#id, #row], iterator_types = ["parallel", "reduction"]}} \
ins({source} : {_STATE}) outs({target} : {_NORM}) {{
^bb0(%in: f32, %acc: f32):
  %square = arith.mulf %in, %in : f32
  %sum = arith.addf %square, %acc : f32
  linalg.yield %sum : f32
}}"""


def _activation(source: str, norm: str, target: str) -> str:
    tile, column = f"memref<4x16xf32, strided<[{_WIDTH}, 1], offset: ?>>", "memref<4x1xf32, strided<[1, 1], offset: ?>>"
    return f"""\
scf.for %i = %c0 to %c{_TOKENS} step %c4 {{
  scf.for %j = %c0 to %c{_WIDTH} step %c16 {{
    %from = memref.subview {source}[%i, %j] [4, 16] [1, 1] : {_STATE} to {tile}
    %by = memref.subview {norm}[%i, 0] [4, 1] [1, 1] : {_NORM} to {column}
    %to = memref.subview {target}[%i, %j] [4, 16] [1, 1] : {_STATE} to {tile}
    linalg.generic {{indexing_maps = [#id, #row, #id], iterator_types = ["parallel", "parallel"]}} \
ins(%from, %by : {tile}, {column}) outs(%to : {tile}) {{
    ^bb0(%in: f32, %squares: f32, %unused: f32):
      %scale = math.rsqrt %squares : f32
      %scaled = arith.mulf %in, %scale : f32
      %negated = arith.negf %scaled : f32
      %power = math.exp %negated : f32
      %sum = arith.addf %power, %scale : f32
      %gated = arith.divf %scaled, %sum : f32
      linalg.yield %gated : f32
    }}
  }}
}}"""


def _matmul(left: str, right: str, product: str) -> str:
    part = f"memref<?x?xf32, strided<[{_WIDTH}, 1], offset: ?>>"
    filled = f"memref<?x?xf32, strided<[{_TILE}, 1]>>"
    small, square = f"memref<{_TILE_ROWS}x{_TILE}xf32>", f"memref<{_TILE}x{_TILE}xf32>"
    operands = (
        ("%a", f"{left}[%i, %k]", "%rows, %depth", _STATE, small),
        ("%b", f"{right}[%k, %j]", "%depth, %columns", _WEIGHT, square),
        ("%c", f"{product}[%i, %j]", "%rows, %columns", _STATE, small),
    )
    lines = ["%rows = affine.min #rows_left(%i)", "%columns = affine.min #columns_left(%j)"]
    lines += ["%depth = affine.min #columns_left(%k)"]
    for name, origin, sizes, whole, tile in operands:
        lines += [
            f"{name}_part = memref.subview {origin} [{sizes}] [1, 1] : {whole} to {part}",
            _alloc(name, tile),
            f"linalg.map outs({name} : {tile})\n  (%init: f32) {{\n    linalg.yield %zero : f32\n  }}",
            f"{name}_filled = memref.subview {name}[0, 0] [{sizes}] [1, 1] : {tile} to {filled}",
            _copy(f"{name}_part", part, f"{name}_filled", filled),
        ]
    lines += [f"linalg.matmul ins(%a, %b : {small}, {square}) outs(%c : {small})"]
    lines += [_copy("%c_filled", filled, "%c_part", part)]
    lines += [f"memref.dealloc {name} : {tile}" for name, *_, tile in operands]
    body = "\n".join(lines).replace("\n", "\n      ")
    return f"""\
scf.for %i = %c0 to %c{_TOKENS} step %c{_TILE_ROWS} {{
  scf.for %j = %c0 to %c{_WIDTH} step %c{_TILE} {{
    scf.for %k = %c0 to %c{_WIDTH} step %c{_TILE} {{
      {body}
    }}
  }}
}}"""

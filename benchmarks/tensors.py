"""Write functions on f32 tensors, as a front end would emit them."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass

Sizes = tuple[int, ...]
DYNAMIC = -1


@dataclass(frozen=True)
class Tensor:
    name: str
    shape: Sizes

    @property
    def type(self) -> str:
        return f"tensor<{_listed(['?' if size == DYNAMIC else size for size in self.shape], 'x')}xf32>"

    @property
    def memref(self) -> str:
        return self.type.replace("tensor", "memref")


class Function:
    """Collects the ops of one function."""

    def __init__(self) -> None:
        self.arguments: list[str] = []
        self.lines: list[str] = []
        self.names = (f"%v{number}" for number in itertools.count())

    def text(self, *results: Tensor) -> str:
        """The finished function."""
        header = f"func.func @main({', '.join(self.arguments)}) -> ({_listed([r.type for r in results])}) {{"
        return "\n  ".join([header, *self.lines, f"return {_operands(results)}"]) + "\n}\n"

    def parameter(self, type_: str) -> str:
        name = next(self.names)
        self.arguments.append(f"{name}: {type_}")
        return name

    def argument(self, *shape: int) -> Tensor:
        return Tensor(self.parameter(Tensor("", shape).type), shape)

    def op(self, text: str) -> str:
        name = next(self.names)
        self.lines.append(f"{name} = {text}")
        return name

    def constant(self, value: float) -> str:
        return self.op(f"arith.constant {value:e} : f32")

    def index(self, value: int) -> str:
        return self.op(f"arith.constant {value} : index")

    def empty(self, shape: Sizes, *dynamic_sizes: str) -> Tensor:
        return Tensor(self.op(f"tensor.empty({_listed(dynamic_sizes)}) : {Tensor('', shape).type}"), shape)

    def named(self, op: str, inputs: Sequence[Tensor], init: Tensor) -> Tensor:
        return Tensor(self.op(f"{op} ins({_operands(inputs)}) outs({_operands([init])}) -> {init.type}"), init.shape)

    def zeros(self, *shape: int) -> Tensor:
        zero, init = self.constant(0), self.empty(shape)
        return Tensor(self.op(f"linalg.fill ins({zero} : f32) outs({_operands([init])}) -> {init.type}"), shape)

    def map(self, *steps: str, on: Sequence[Tensor], into: Tensor | None = None) -> Tensor:
        """An elementwise op. Steps such as `arith.addf %a, %b` define %x0, %x1..., and the last one is the result.

        The inputs are %a, %b..., and one of lower rank is broadcast along the leading dimensions.
        """
        init = into or self.empty(on[0].shape)
        dims = [f"d{axis}" for axis in range(len(init.shape))]
        maps = [f"affine_map<({_listed(dims)}) -> ({_listed(dims[-len(t.shape) :])})>" for t in (*on, init)]
        iterators = _listed(['"parallel"'] * len(dims))
        arguments = _listed([f"%{name}: f32" for name in [*"abcdefgh"[: len(on)], "out"]])
        lines = [
            f"linalg.generic {{indexing_maps = [{_listed(maps)}], iterator_types = [{iterators}]}} "
            f"ins({_operands(on)}) outs({_operands([init])}) {{",
            f"^bb0({arguments}):",
            *(f"  %x{number} = {step} : f32" for number, step in enumerate(steps)),
            f"  linalg.yield %x{len(steps) - 1} : f32",
            f"}} -> {init.type}",
        ]
        return Tensor(self.op("\n  ".join(lines)), init.shape)

    def relu(self, x: Tensor, bias: Tensor, into: Tensor | None = None) -> Tensor:
        return self.map("arith.addf %a, %b", f"arith.maximumf %x0, {self.constant(0)}", on=[x, bias], into=into)

    def matmul(self, left: Tensor, right: Tensor) -> Tensor:
        return self.named("linalg.matmul", [left, right], self.zeros(left.shape[0], right.shape[1]))

    def extract(self, whole: Tensor, offsets: Sequence[int | str], shape: Sizes) -> Tensor:
        where = _slice(offsets, shape)
        part = Tensor("", shape).type
        return Tensor(self.op(f"tensor.extract_slice {whole.name}{where} : {whole.type} to {part}"), shape)

    def insert(self, part: Tensor, whole: Tensor, offsets: Sequence[int | str]) -> Tensor:
        where = _slice(offsets, part.shape)
        text = f"tensor.insert_slice {part.name} into {whole.name}{where} : {part.type} into {whole.type}"
        return Tensor(self.op(text), whole.shape)

    def concat(self, parts: Sequence[Tensor], axis: int) -> Tensor:
        first = parts[0].shape
        shape = (*first[:axis], sum(part.shape[axis] for part in parts), *first[axis + 1 :])
        names, types = _listed([part.name for part in parts]), _listed([part.type for part in parts])
        return Tensor(self.op(f"tensor.concat dim({axis}) {names} : ({types}) -> {Tensor('', shape).type}"), shape)

    def pad(self, x: Tensor, widths: Sizes) -> Tensor:
        """Zeros on both sides of each dimension."""
        zero, shape = self.constant(0), tuple(size + 2 * width for size, width in zip(x.shape, widths, strict=True))
        indices = _listed([f"%i{axis}: index" for axis in range(len(shape))])
        body = f"{{\n  ^bb0({indices}):\n    tensor.yield {zero} : f32\n  }}"
        text = f"tensor.pad {x.name} low{list(widths)} high{list(widths)} {body} : {x.type} to {Tensor('', shape).type}"
        return Tensor(self.op(text), shape)

    def split_rows(self, x: Tensor, batch: int) -> Tensor:
        """A matrix as a batch of matrices."""
        shape = (batch, x.shape[0] // batch, x.shape[1])
        text = f"tensor.expand_shape {x.name} [[0, 1], [2]] output_shape {list(shape)} : {x.type}"
        return Tensor(self.op(f"{text} into {Tensor('', shape).type}"), shape)

    def loop(self, stop: int, step: int, body: Callable[..., Sequence[Tensor]], *inits: Tensor) -> list[Tensor]:
        """An `scf.for`. `body` takes the index and the carried tensors, and gives their next values."""
        first, last, by = (self.index(bound) for bound in (0, stop, step))
        index, states = next(self.names), [Tensor(next(self.names), init.shape) for init in inits]
        results = [Tensor(next(self.names), init.shape) for init in inits]
        carried = _listed([f"{state.name} = {init.name}" for state, init in zip(states, inits, strict=True)])
        self.lines.append(
            f"{_listed([result.name for result in results])} = scf.for {index} = {first} to {last} step {by} "
            f"iter_args({carried}) -> ({_listed([init.type for init in inits])}) {{"
        )
        yielded = body(index, *states)
        self.lines += [f"scf.yield {_operands(yielded)}", "}"]
        return results


def _listed(items: Sequence[object], separator: str = ", ") -> str:
    return separator.join(map(str, items))


def _operands(tensors: Sequence[Tensor]) -> str:
    return f"{_listed([t.name for t in tensors])} : {_listed([t.type for t in tensors])}" if tensors else ""


def _slice(offsets: Sequence[int | str], shape: Sizes) -> str:
    return f"[{_listed(offsets)}] {list(shape)} {[1] * len(shape)}"

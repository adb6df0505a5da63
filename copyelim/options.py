"""What a caller can ask of an analysis or a rewrite."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class OpEffects:
    """A user's description of one of their own ops. Operands and results count from 0."""

    op: str
    reads: tuple[int, ...] = ()
    writes: tuple[int, ...] = ()
    overwrites: tuple[int, ...] = ()
    """Operands of which every element is written, and none read."""
    views: tuple[tuple[int, int], ...] = ()
    """(result, operand) pairs: the result is some view of the operand."""
    any_layout: bool = False
    any_alignment: bool = False
    """Implied by `any_layout`."""


@dataclass(frozen=True)
class Options:
    """Settings shared by `analyze` and `rewrite`."""

    distinct_args: bool = False
    """Promise that a public function's arguments overlap neither each other nor globals."""
    guards: bool = True
    """Test at run time for argument overlap where only that keeps a copy."""
    rules: tuple[str, ...] | None = None
    """The rules to try on each copy, in this order. None means all of them."""
    effects: tuple[OpEffects, ...] = ()
    bindings: str = "auto"
    """`upstream`, `iree`, or `auto` for upstream when it is installed."""
    opt_tool: str | None = None
    """A `*-opt` program that converts custom syntax to generic form and back."""
    bufferize: bool = False
    """Bufferize tensors first, then apply the buffer rules."""
    bufferize_options: str = "bufferize-function-boundaries"
    """Options of One-Shot Bufferize, as written on `mlir-opt`'s command line."""
    inert_attributes: tuple[str, ...] = ()
    """The user's own attributes that change nothing about what an op does to memory."""

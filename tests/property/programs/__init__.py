"""Random well-defined programs, biased towards copies that can go and copies that very nearly can.

A program is a public function `@p_main` and its helpers. Every symbol starts with `@p_`, so that many programs fit in
one module, and every op is on one line, with regions indented, so that a failing program can be reduced as text.
"""

from programs.buffers import SHAPES, buffer_program
from programs.tensors import tensor_program

__all__ = ["SHAPES", "buffer_program", "tensor_program"]

"""Explain and remove the redundant buffer copies in MLIR."""

from copyelim.api import analyze, rewrite
from copyelim.errors import CopyelimError
from copyelim.options import Options

__all__ = ["CopyelimError", "Options", "analyze", "rewrite"]

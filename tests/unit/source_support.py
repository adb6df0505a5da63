"""Shared by the tests of copyelim/source."""

import shutil
import subprocess

import pytest

from copyelim.options import Options
from copyelim.source.reader import read

# One copy that goes, whatever the options.
STAGED = """\
func.func @staged(%in: memref<4xf32>, %i: index) -> f32 {
  %tmp = memref.alloc() {alignment = 64 : i64} : memref<4xf32>
  memref.copy %in, %tmp : memref<4xf32> to memref<4xf32>
  %x = memref.load %tmp[%i] : memref<4xf32>
  return %x : f32
}
"""
UNSTAGED = """\
func.func @staged(%in: memref<4xf32>, %i: index) -> f32 {
  %x = memref.load %in[%i] : memref<4xf32>
  return %x : f32
}
"""


def parse(text, **options):
    return read(text, "in.mlir", Options(**options))


def generic(parsed, **flags):
    return parsed.module.operation.get_asm(print_generic_op_form=True, use_local_scope=True, **flags)


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


def opt(program, data, *flags):
    data = data.encode() if isinstance(data, str) else data
    done = subprocess.run([program, "--allow-unregistered-dialect", *flags], input=data, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()[:2000]
    return done.stdout

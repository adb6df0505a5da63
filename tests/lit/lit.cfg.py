"""Each file runs the installed `copyelim` and `filecheck`."""

import os
import sys

import lit.formats

config = globals()["config"]
config.name = "copyelim"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir"]
config.test_source_root = os.path.dirname(__file__)
config.environment["PATH"] = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
config.environment["NO_COLOR"] = "1"

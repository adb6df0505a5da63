"""Benchmarks of the tool and of the programs that it rewrites. `python -m benchmarks --help` lists them."""

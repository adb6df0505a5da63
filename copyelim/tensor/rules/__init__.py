"""The tensor rules, one to a file. Each has `apply(work, op)`, and its user documentation as the docstring."""

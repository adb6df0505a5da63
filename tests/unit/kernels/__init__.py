"""Run small kernels without a GPU, and generate kernels to run. `python -m kernels FIRST COUNT` tries many."""

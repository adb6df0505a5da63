"""Programs made from real ones, by mutation and by MLIR's own passes. They have the form that `programs` describes.

Unlike generated programs they may be ill defined, which only running them shows.
"""

from mutants.breed import breed
from mutants.seeds import SEED_FOLDERS, load_seeds

__all__ = ["SEED_FOLDERS", "breed", "load_seeds"]

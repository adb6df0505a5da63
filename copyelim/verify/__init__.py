"""Native differential execution: compile two versions of a module, run both and compare what a caller can see."""

from copyelim.verify.driver import Effort, verify
from copyelim.verify.outcome import FunctionCheck, Outcome, Verification

__all__ = ["Effort", "FunctionCheck", "Outcome", "Verification", "verify"]

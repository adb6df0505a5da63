"""Explain and remove the redundant buffer copies in MLIR. docs/api.md describes these names."""

from copyelim.api import Source, alias_graph, analyze, compare, describe_bindings, diff, rewrite, version
from copyelim.batch import analyze_files, rewrite_files
from copyelim.errors import CopyelimError
from copyelim.files import find_files
from copyelim.options import OpEffects, Options
from copyelim.report.amounts import Traffic
from copyelim.report.baseline import Baseline, read_baseline, write_baseline
from copyelim.report.catalog import reasons, rules
from copyelim.report.explain import explain
from copyelim.report.formats import render
from copyelim.report.gates import Entry, Gates, Lint, lint
from copyelim.report.history import History, Stage
from copyelim.report.model import Report, Rewrite, Summary, summarize
from copyelim.report.picture import draw, function_graph, neighbourhood
from copyelim.results import Amount, Finding, Section, Status, Step, Totals
from copyelim.settings import Settings, load_settings

__all__ = [
    "Amount",
    "Baseline",
    "CopyelimError",
    "Entry",
    "Finding",
    "Gates",
    "History",
    "Lint",
    "OpEffects",
    "Options",
    "Report",
    "Rewrite",
    "Section",
    "Settings",
    "Source",
    "Stage",
    "Status",
    "Step",
    "Summary",
    "Totals",
    "Traffic",
    "alias_graph",
    "analyze",
    "analyze_files",
    "compare",
    "describe_bindings",
    "diff",
    "draw",
    "explain",
    "find_files",
    "function_graph",
    "lint",
    "load_settings",
    "neighbourhood",
    "read_baseline",
    "reasons",
    "render",
    "rewrite",
    "rewrite_files",
    "rules",
    "summarize",
    "version",
    "write_baseline",
]

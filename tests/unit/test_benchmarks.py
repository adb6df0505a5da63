"""The benchmarks' generators give valid programs, and their tables land in the page. Nothing is timed."""

import shutil
import sys
from pathlib import Path

import pytest

import copyelim
from copyelim.source.reader import read

ROOT = Path(__file__).resolve().parents[2]
# The benchmarks are not installed with the package.
sys.path.append(str(ROOT))

from benchmarks import kernels, peers, prevention, shapes, table  # noqa: E402


@pytest.mark.parametrize("name", shapes.SHAPES)
def test_a_shape_is_valid_and_grows_with_its_size(name):
    small, large = (copyelim.analyze(shapes.SHAPES[name].generate(size)) for size in (1, 3))
    assert 0 < len(small.findings) < len(large.findings)


@pytest.mark.parametrize("name", kernels.KERNELS)
def test_a_kernel_is_valid(name):
    assert read(kernels.KERNELS[name].generate(), name, copyelim.Options()).module.operation.verify()


@pytest.mark.parametrize("name", prevention.TENSOR_KERNELS)
def test_a_tensor_kernel_has_a_copy_to_prevent(name):
    assert copyelim.analyze(prevention.TENSOR_KERNELS[name]()).summary.statuses[copyelim.Status.REMOVABLE]


def test_the_network_is_valid():
    assert read(kernels.network(2), "network", copyelim.Options()).module.operation.verify()


@pytest.mark.skipif(not shutil.which("mlir-opt-22"), reason="needs mlir-opt-22")
@pytest.mark.parametrize("name", kernels.KERNELS)
def test_upstream_leaves_a_copy_in_each_kernel(name):
    assert "memref.copy" in peers.bufferize(kernels.KERNELS[name].generate())


def test_a_table_replaces_only_its_section():
    page = "a\n<!-- one -->\nold\n<!-- /one -->\n<!-- two -->\nkept\n<!-- /two -->\n"
    text = table.Table(("name", "time"), [(r"\1", "2.0")]).render(markdown=True)
    assert text == "| name | time |\n| ---- | ---: |\n| \\1   |  2.0 |"
    assert table.replace_section(page, "one", text) == page.replace("old\n", f"\n{text}\n\n")
    with pytest.raises(copyelim.CopyelimError, match="<!-- three -->"):
        table.replace_section(page, "three", text)


def test_the_page_has_a_section_for_each_table():
    from benchmarks.__main__ import TABLES

    page = (ROOT / "docs" / "performance.md").read_text(encoding="utf-8")
    for name in ("machine", *TABLES):
        assert "new figures" in table.replace_section(page, name, "new figures")

"""Call a compiled function, and record everything that its caller could see. Runs in the child process."""

from __future__ import annotations

import ctypes
import time
from ctypes import c_char_p, c_double, c_int, c_int64, c_size_t, c_uint64, c_void_p
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from copyelim.verify.build import Library
from copyelim.verify.inputs import Array, Input, Layout, contents, contiguous, encode, static_layout
from copyelim.verify.instrument import entry_flag
from copyelim.verify.signature import Buffer, Scalar, Signature

# The states of a byte, as in runtime.c.
NOTHING, LIVE, WRITTEN, CONSTANT, FREED, POPPED = range(6)
OUT_OF_TIME = "does not finish"
_ALIGNMENT = 64


class _Stats(ctypes.Structure):
    _fields_ = [(name, c_int64) for name in ("copied", "held", "padding", "peak", "blocks", "failed_assertion")]


@dataclass(frozen=True)
class Memory:
    """An argument, a global or a result after a call."""

    kind: Scalar
    values: Array
    """For an argument, all that lies between its lowest and its highest element."""
    layout: Layout | None = None
    written: Array | None = None
    owner: str = ""
    """Whose memory this is, as a phrase."""
    alignment: int = 0
    strides: tuple[int, ...] = ()
    """For a result that is a view of memory which the caller knows. 0 where the stride selects nothing."""


@dataclass
class Run:
    """What one call did."""

    fault: str | None
    seconds: float
    copied: int
    peak: int
    leaked_blocks: int
    leaked_bytes: int
    seen: dict[str, Memory] = field(default_factory=dict)
    lent: list[_Region] = field(default_factory=list)
    """The results through which the caller can write a global."""


@dataclass(frozen=True)
class _Region:
    """The bytes of an argument or a global."""

    label: str
    kind: Scalar
    layout: Layout
    start: int
    size: int
    allocated: int = 0


class Runtime:
    """runtime.c, loaded."""

    def __init__(self, path: Path) -> None:
        self.c = ctypes.CDLL(str(path))
        for name, result, arguments in (
            ("ce_mark", None, (c_void_p, c_size_t, c_int)),
            ("ce_states", None, (c_void_p, c_size_t, c_void_p)),
            ("ce_argument", c_void_p, (c_size_t,)),
            ("ce_owned", c_int64, (c_void_p,)),
            ("ce_reset", None, (c_uint64, c_int, c_int)),
            ("ce_call", c_char_p, (c_void_p, c_void_p, c_void_p, c_double)),
        ):
            function = getattr(self.c, name)
            function.restype, function.argtypes = result, arguments
        self.stats = _Stats.in_dll(self.c, "ce_stats")
        self.c.ce_start()

    def states(self, start: int, size: int) -> bytes:
        states = ctypes.create_string_buffer(size)
        self.c.ce_states(start, size, states)
        return states.raw


class Program:
    """One compiled version, loaded."""

    def __init__(self, runtime: Runtime, library: Library, *, checked: bool = True) -> None:
        self.runtime, self.library, self.checked = runtime, library, checked
        self.code = ctypes.CDLL(str(library.path))
        self.addresses = {
            name: c_void_p.in_dll(self.code, f"ce_global_{number}").value or 0
            for number, name in enumerate(library.globals)
        }
        self.initial: dict[str, bytes] = {}
        if checked:
            self.code.ce_mark_constants()

    def call(self, signature: Signature, call: Input, poison: int, seconds: float) -> Run:
        """Run one function, after the calls of its history. Uninitialised memory repeats the 8 bytes of `poison`."""
        carried: set[str] = set()
        for earlier, its_call in call.history:
            run = self._call_once(earlier, its_call, poison, seconds, carried)
            if run.fault:
                return run
            for view in run.lent if call.writes_results else ():
                _overwrite(view, its_call)
            carried.update(found.name for found in earlier.globals)
        return self._call_once(signature, call, poison, seconds, carried)

    def was_called(self, function: str) -> bool:
        """Whether `function` ran since this was last asked."""
        flag = ctypes.c_bool.in_dll(self.code, entry_flag(function))
        called, flag.value = flag.value, False
        return called

    def _call_once(self, signature: Signature, call: Input, poison: int, seconds: float, carried: set[str]) -> Run:
        runtime = self.runtime
        runtime.c.ce_reset(poison, self.checked, call.reuses_addresses)
        regions = self._place(signature, call, carried)
        slots = self._slots(signature, call, regions)
        result_type = np.dtype([(f"r{i}", _result_field(kind)) for i, kind in enumerate(signature.results)], align=True)
        results = ctypes.create_string_buffer(result_type.itemsize + 8)
        entry = getattr(self.code, f"ce_entry_{self.library.functions.index(signature.name)}")
        started = time.perf_counter()
        fault = runtime.c.ce_call(entry, slots, results, seconds)
        elapsed, stats = time.perf_counter() - started, runtime.stats
        unfreed = stats.held - stats.padding
        run = Run(fault and fault.decode(), elapsed, stats.copied, stats.peak, stats.blocks, unfreed)
        if stats.failed_assertion:
            run.fault = f'fails the check "{self.library.assertions[stats.failed_assertion - 1]}"'
        if run.fault is None and self.checked:
            if signature.results:
                self._observe_results(signature, np.frombuffer(results.raw, result_type, 1)[0], regions, run)
            self._observe_regions(regions, run)
        return run

    def _place(self, signature: Signature, call: Input, carried: set[str]) -> dict[int | str, _Region]:
        """Find memory for the globals and the arguments, and fill it. The `carried` globals keep their contents."""
        regions: dict[int | str, _Region] = {}
        generator = np.random.default_rng(call.seed)

        def random_bytes(region: _Region) -> bytes:
            count = region.size // np.dtype(region.kind.dtype).itemsize
            return contents(region.kind, count, call.flavour, generator).tobytes()

        for found in signature.globals:
            layout = static_layout(found.type)
            size = layout.bounds[1] * np.dtype(found.type.dtype).itemsize
            region = _Region(f"@{found.name}", found.type, layout, self.addresses.get(found.name, 0), size)
            # Drawn even for a global that this version lacks, so that both versions get the same arguments.
            data = random_bytes(region)
            if region.start:
                initial = self.initial.setdefault(found.name, ctypes.string_at(region.start, size))
                if found.name not in carried:
                    ctypes.memmove(region.start, initial if found.initialized and not found.public else data, size)
                self.runtime.c.ce_mark(region.start, size, LIVE)
                regions[found.name] = region

        buffers = {index: value for index, value in enumerate(call.values) if isinstance(value, Layout)}
        widths = {index: np.dtype(signature.arguments[index].dtype).itemsize for index in buffers}
        spans = {index: (value.bounds[1] - value.bounds[0]) * widths[index] for index, value in buffers.items()}
        guests = {overlap.argument for overlap in call.overlaps}
        margins: dict[int | str, _Region] = {}
        for host in [*regions, *(index for index in buffers if index not in guests)]:
            shifts = {overlap.argument: overlap.shift for overlap in call.overlaps if overlap.host == host}
            if isinstance(host, str):
                allocated = origin = regions[host].start
            else:
                shifts[host] = 0
                # Room for what each descriptor's offset skips, with the host's own pointer aligned.
                skipped = {index: max(buffers[index].bounds[0], 0) * widths[index] for index in shifts}
                lead = max(skipped[index] - shifts[index] for index in shifts)
                padding = (skipped[host] - lead) % _ALIGNMENT + dict(call.skews).get(host, 0)
                size = padding + lead + max(shifts[index] + spans[index] for index in shifts)
                allocated = self.runtime.c.ce_argument(size)
                self.runtime.c.ce_mark(allocated, padding, NOTHING)
                origin = allocated + padding + lead
                # The function can reach what the offsets skip through a base buffer.
                if count := (lead + min(shifts.values())) // widths[host]:
                    label, kind = f"the memory before %arg{host}", signature.arguments[host]
                    region = _Region(label, kind, contiguous((count,)), origin - lead, count * widths[host])
                    ctypes.memmove(region.start, random_bytes(region), region.size)
                    margins[label] = region
            for index, shift in shifts.items():
                kind = signature.arguments[index]
                region = _Region(f"%arg{index}", kind, buffers[index], origin + shift, spans[index], allocated)
                ctypes.memmove(region.start, random_bytes(region), region.size)
                regions[index] = region
        return regions | margins

    @staticmethod
    def _slots(signature: Signature, call: Input, regions: dict[int | str, _Region]) -> bytes:
        slots = []
        for index, (kind, value) in enumerate(zip(signature.arguments, call.values, strict=True)):
            if isinstance(value, Layout):
                region = regions[index]
                aligned = region.start - value.bounds[0] * np.dtype(kind.dtype).itemsize
                fields = (region.allocated, aligned, value.offset, *value.sizes, *value.strides)
                slots.append(np.array(fields, np.int64).tobytes())
            else:
                slots.append(encode(kind, value).tobytes().ljust(8, b"\0"))
        return b"".join(slots)

    def _observe_regions(self, regions: dict[int | str, _Region], run: Run) -> None:
        for region in regions.values():
            # A writable tensor argument's buffer is the bufferized function's scratch space.
            if isinstance(region.kind, Buffer) and region.kind.is_tensor and not region.kind.read_only:
                continue
            states = self.runtime.states(region.start, region.size)
            if FREED in states:
                run.seen[region.label] = Memory(region.kind, np.empty(0), owner="freed")
                continue
            values = np.frombuffer(ctypes.string_at(region.start, region.size), region.kind.dtype)
            written = np.frombuffer(states, np.uint8)[:: values.itemsize] == WRITTEN
            run.seen[region.label] = Memory(region.kind, values, region.layout, written, "not freed")

    def _observe_results(self, signature: Signature, raw: Array, regions: dict[int | str, _Region], run: Run) -> None:
        fresh: dict[int, tuple[str, int]] = {}
        for index, kind in enumerate(signature.results):
            label = f"result {index}"
            if not isinstance(kind, Buffer):
                value = np.asarray(raw[index])
                run.seen[label] = Memory(kind, value.view(np.uint8) & 1 != 0 if kind.element == "i1" else value)
                continue
            allocated, aligned, offset, *rest = raw[index].tolist()
            rank, width = len(kind.shape), np.dtype(kind.dtype).itemsize
            layout = Layout(tuple(rest[:rank]), tuple(rest[rank:]), offset)
            low, high = layout.bounds
            start, size = aligned + low * width, (high - low) * width
            sane = min(layout.sizes, default=0) >= 0 and size < 1 << 33
            states = set(self.runtime.states(start, size)) if sane else {0}
            if not states <= {LIVE, WRITTEN, CONSTANT}:
                where = "freed" if FREED in states else "stack" if POPPED in states else "out-of-bounds"
                run.fault = f"returns {where} memory as {label}"
                return
            values = np.frombuffer(ctypes.string_at(start, size), kind.dtype)[layout.positions() - low]
            first, owned, alignment = aligned + offset * width, self.runtime.c.ce_owned(allocated), 0
            is_view = owned >= 0 and allocated in fresh
            if owned >= 0 and not is_view:
                fresh[allocated] = label, first
                run.leaked_blocks, run.leaked_bytes = run.leaked_blocks - 1, run.leaked_bytes - owned
                owner, alignment = "a new allocation", min(aligned & -aligned, _ALIGNMENT)
            elif owned >= 0:
                owner = f"a view of {fresh[allocated][0]} at byte {first - fresh[allocated][1]}"
            else:
                hosts = (r for r in regions.values() if size and r.start <= first < r.start + r.size)
                other = "a constant" if CONSTANT in states else "borrowed memory"
                host = next(hosts, None)
                owner = f"a view of {host.label} at byte {first - host.start}" if host else other
                is_view = host is not None
                if host and host.label.startswith("@") and not kind.is_tensor:
                    run.lent.append(_Region(label, kind, layout, start, size))
            steps = zip(layout.sizes, layout.strides, strict=True) if is_view and size else ()
            strides = tuple(stride if extent > 1 else 0 for extent, stride in steps)
            # A tensor is only its value.
            run.seen[label] = (
                Memory(kind, values)
                if kind.is_tensor
                else Memory(kind, values, owner=owner, alignment=alignment, strides=strides)
            )


def _overwrite(view: _Region, call: Input) -> None:
    """Store random elements through a view, and leave its gaps alone."""
    memory = np.frombuffer(memoryview((ctypes.c_char * view.size).from_address(view.start)), view.kind.dtype)
    positions = view.layout.positions().reshape(-1) - view.layout.bounds[0]
    memory[positions] = contents(view.kind, positions.size, call.flavour, np.random.default_rng(call.seed + 1))


def _result_field(kind: Scalar) -> str | tuple[str, int]:
    return ("<i8", 3 + 2 * len(kind.shape)) if isinstance(kind, Buffer) else kind.dtype

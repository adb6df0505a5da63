"""Add calls of runtime.c to a program: to generic MLIR for assertions and copies, to LLVM IR for memory."""

from __future__ import annotations

import itertools
import math
import re
from collections.abc import Callable, Sequence

from copyelim.verify.symbols import STRING
from copyelim.verify.toolchain import CannotRun

_ASSERT = re.compile(rf'"cf\.assert"\((\S+)\) <\{{msg = ({STRING})\}}>.*')
_TRUE = re.compile(r'(%\w+) = "(?:arith|index\.bool)\.constant"\(\) <\{value = true\}>')
_LINALG_COPY = re.compile(
    r'(?P<head>"linalg\.(?P<op>copy|map|generic)"\([^,()]+, [^,()]+\)(?P<properties>.*)\n'
    r" *\^bb0\((?P<input>%\w+): (?P<element>[^,)]+).*\n)"
    r'(?= *"linalg\.yield"\((?P=input)\) .*\n.* : \(memref<)'
)
_MAP = re.compile(r"affine_map<.*?\)>")
_TRANSFER_READ = re.compile(r'(%\w+) = "vector\.transfer_read"')
_TRANSFER_WRITE = re.compile(r'"vector\.transfer_write"\((%\w+),.* : \(vector<((?:\d+x)*)(\w+)>')
_ALLOC = re.compile(
    r'(?P<name>%\w+) = "memref\.alloc"\((?:.*[{ ]alignment = (?P<padding>\d+))?.*?\) -> (?P<type>memref<.*)'
)
_MLIR_HOOKS = """\
func.func private @ce_moved(i64)
func.func private @ce_assert(i64, i64)
func.func private @ce_allocated(index, i64)
"""

_ALIGN = r", align (?P<alignment>\d+)"
_ALLOCA = re.compile(rf"^  (?P<name>%\S+) = alloca (?P<type>.+?)(?:, (?P<count>i\d+ [%\w.]+))?{_ALIGN}.*", re.MULTILINE)
_STRUCT = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
_TYPE = rf"(?:\[\d+ x )*(?:<\d+ x \w+>|{_STRUCT}|\w+)\]*"
_POINTER = rf"(?P<pointer>ptr (?:[%@]?[\w$.-]+|@{STRING}|\w[\w ]* \([^{{}}\n]*\)))"
_LOAD = re.compile(rf"^  %\S+ = load (?:volatile )?(?P<type>{_TYPE}), {_POINTER}{_ALIGN}", re.MULTILINE)
_STORE = re.compile(rf"^  store (?:volatile )?(?P<type>{_TYPE}) .+?, {_POINTER}{_ALIGN}", re.MULTILINE)
_ATOMIC = re.compile(rf"^  %\S+ = (?:atomicrmw \w+|cmpxchg) {_POINTER}, (?P<type>\w+) ", re.MULTILINE)
_CONSTANT = re.compile(rf"^(@[\w$.-]+|@{STRING}) = (?:\w+ )*constant ({_TYPE})", re.MULTILINE)
_DEFINITION = re.compile(rf"^define .+? @(?P<name>[\w$.-]+|{STRING})\(.*\n(?:\S+:.*\n)?", re.MULTILINE)
_LLVM_HOOKS = """
declare void @ce_read(ptr, ptr)
declare void @ce_write(ptr, ptr)
declare void @ce_aligned(ptr, i64)
declare void @ce_memcpy(ptr, ptr, i64)
declare void @ce_mark(ptr, ptr, i32)
declare ptr @ce_alloca(ptr, i64)
declare ptr @ce_enter()
declare void @ce_leave(ptr)
"""
_CONSTANT_STATE = 3
# Processors load scalars from any address, and programs that view bytes as numbers rely on it.
_SCALAR_ALIGNMENT = 8


def hook_ops(generic: str) -> tuple[str, tuple[str, ...]]:
    """Report failed assertions by number, copies that lower to loops, and allocations. Also gives the messages."""
    messages: dict[str, int] = {}
    names = (f"%ce_{number}" for number in itertools.count())
    always, loaded = set(_TRUE.findall(generic)), set(_TRANSFER_READ.findall(generic))

    def moved(element: str, count: int = 1) -> str:
        bits = re.search(r"\d+", element)
        size = count * math.ceil(int(bits[0] if bits else 64) / 8) * (2 if "complex" in element else 1)
        name = next(names)
        return f"{name} = arith.constant {size} : i64\nfunc.call @ce_moved({name}) : (i64) -> ()\n"

    def allocation(found: re.Match[str]) -> str:
        # Passing the address keeps the lowering passes from deleting a buffer that is unused, and leaks.
        address, padding = next(names), next(names)
        return (
            f"{found[0]}\n"
            f"{address} = memref.extract_aligned_pointer_as_index {found['name']} : {found['type']} -> index\n"
            f"{padding} = arith.constant {found['padding'] or 0} : i64\n"
            f"func.call @ce_allocated({address}, {padding}) : (index, i64) -> ()"
        )

    def assertion(found: re.Match[str]) -> str:
        if found[1] in always:
            return ""
        message = found[2][1:-1].partition("\\0ALocation")[0].rpartition("\\0A^ ")[2]
        holds, number = next(names), next(names)
        return (
            f"{holds} = arith.extui {found[1]} : i1 to i64\n"
            f"{number} = arith.constant {messages.setdefault(message, len(messages) + 1)} : i64\n"
            f"func.call @ce_assert({holds}, {number}) : (i64, i64) -> ()"
        )

    def linalg_copy(found: re.Match[str]) -> str:
        identity = len(set(_MAP.findall(found["properties"]))) <= 1
        return found["head"] + (moved(found["element"]) if identity else "")

    def transfer(found: re.Match[str]) -> str:
        count = math.prod(int(size) for size in found[2].split("x")[:-1])
        return (moved(found[3], count) if found[1] in loaded else "") + found[0]

    text = _TRANSFER_WRITE.sub(transfer, _LINALG_COPY.sub(linalg_copy, _ASSERT.sub(assertion, generic)))
    text = _ALLOC.sub(allocation, text)
    first, _, rest = text.partition("\n")
    return f"{first}\n{_MLIR_HOOKS}{rest}", tuple(messages)


def hook_allocator(llvm: str) -> str:
    """Send allocations and strided copies to the runtime, in one address space."""
    llvm = re.sub(r",? addrspace\(\d+\)", "", llvm).replace(" addrspacecast ", " bitcast ")
    llvm = re.sub(r"(@llvm\.[\w.]+)", lambda found: re.sub(r"\.p\d+", ".p0", found[1]), llvm)
    llvm = re.sub(r"^declare .* @llvm\..*", "", llvm, flags=re.MULTILINE)
    llvm = re.sub(r"@(malloc|free|memrefCopy)\(", r"@ce_\1(", llvm)
    return llvm.replace("declare ptr @ce_malloc", "declare noalias ptr @ce_malloc")


def hook_accesses(llvm: str) -> str:
    """Check every access, and move the stack to the runtime so that its end is seen."""

    def checked(hook: str) -> Callable[[re.Match[str]], str]:
        def with_checks(found: re.Match[str]) -> str:
            checks = f"  call void @{hook}({found['pointer']}, {_size(found['type'])})\n"
            if int(found.groupdict().get("alignment", 1)) > _SCALAR_ALIGNMENT:
                checks += f"  call void @ce_aligned({found['pointer']}, i64 {found['alignment']})\n"
            return checks + found[0]

        return with_checks

    llvm = _LOAD.sub(checked("ce_read"), llvm)
    llvm = _STORE.sub(checked("ce_write"), llvm)
    llvm = _ATOMIC.sub(checked("ce_write"), llvm)
    llvm = re.sub(r"call void @llvm\.memcpy[\w.]+\((.*), i1 false\)", r"call void @ce_memcpy(\1)", llvm)
    llvm = _ALLOCA.sub(_alloca, llvm)
    llvm = re.sub(r"call ptr @llvm\.stacksave[\w.]*", "call ptr @ce_enter", llvm)
    llvm = re.sub(r"call void @llvm\.stackrestore[\w.]*", "call void @ce_leave", llvm)
    llvm = _DEFINITION.sub(r"\g<0>  %ce.frame = call ptr @ce_enter()\n", llvm)
    llvm = llvm.replace("\n  ret ", "\n  call void @ce_leave(ptr %ce.frame)\n  ret ")
    marks = "".join(
        f"  call void @ce_mark(ptr {name}, {_size(found)}, i32 {_CONSTANT_STATE})\n"
        for name, found in _CONSTANT.findall(llvm)
    )
    return f"{llvm}{_LLVM_HOOKS}define void @ce_mark_constants() {{\n{marks}  ret void\n}}\n"


def hook_entries(llvm: str) -> str:
    """Have each function set its `entry_flag`."""
    flags = []

    def flagged(found: re.Match[str]) -> str:
        flags.append(entry_flag(found["name"].strip('"')))
        return f"{found[0]}  store i8 1, ptr @{flags[-1]}\n"

    llvm = _DEFINITION.sub(flagged, llvm)
    return llvm + "".join(f"@{flag} = global i8 0\n" for flag in flags)


def entry_flag(function: str) -> str:
    """The name of the byte that tells whether a function was called."""
    return f"ce_entered_{function.encode().hex()}"


def export(llvm: str, functions: Sequence[str], variables: Sequence[str]) -> str:
    """Add `ce_entry_N(slots, results)` for each function, and the address `ce_global_N` of each variable.

    An entry reads each lowered argument from an 8-byte slot, and stores what the function returns as a C struct.
    """
    headers = re.findall(rf"^define (.+?) @([\w$.-]+|{STRING})\((.*)\)[^()\n]*$", llvm, re.MULTILINE)
    defined = {name.strip('"'): (result, parameters) for result, name, parameters in headers}
    lines = [f'@ce_global_{number} = constant ptr @"{name}"' for number, name in enumerate(variables)]
    for number, name in enumerate(functions):
        if name not in defined:
            raise CannotRun("the toolchain gave it no code")
        result, parameters = defined[name]
        result = re.sub(r"^(?:[a-z_]+ )+", "", result)
        types = [parameter.split()[0] for parameter in parameters.split(", ") if parameter]
        lines.append(f"define void @ce_entry_{number}(ptr %slots, ptr %results) {{")
        for slot, found in enumerate(types):
            lines.append(f"  %p{slot} = getelementptr i64, ptr %slots, i64 {slot}")
            lines.append(f"  %a{slot} = load {found}, ptr %p{slot}")
        call = f'call {result} @"{name}"({", ".join(f"{found} %a{slot}" for slot, found in enumerate(types))})'
        lines.append(f"  {call}" if result == "void" else f"  %r = {call}\n  store {result} %r, ptr %results")
        lines.append("  ret void\n}")
    return "\n".join([llvm, *lines, ""])


def _size(llvm_type: str) -> str:
    """The bytes that an access touches, as a pointer constant: LLVM IR has no `sizeof`."""
    count, element = found.groups() if (found := re.fullmatch(r"<(\d+) x (\w+)>", llvm_type)) else (1, llvm_type)
    if element == "i1":
        count = math.ceil(int(count) / 8)
    return f"ptr getelementptr ({element}, ptr null, i64 {count})"


def _alloca(found: re.Match[str]) -> str:
    size = f"%ce.size.{found.start()}"
    return (
        f"  {size} = getelementptr {found['type']}, ptr null, {found['count'] or 'i64 1'}\n"
        f"  {found['name']} = call ptr @ce_alloca(ptr {size}, i64 {found['alignment']})"
    )

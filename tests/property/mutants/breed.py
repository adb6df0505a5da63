"""Make a batch of mutants: seeds and generated programs go through passes, mutations, and passes again."""

from collections import defaultdict
from dataclasses import dataclass

from programs import buffer_program, tensor_program
from stock import DEALLOCATE, GENERIC, run_passes

from mutants.edits import KEEP_ALIASES, MUTATIONS
from mutants.mutant import Inapplicable, Mutant
from mutants.promises import promises_disjointness, uses_behind_tensors

_BUFFERIZE = "--one-shot-bufferize=bufferize-function-boundaries allow-return-allocs-from-loops"
_PIPELINES = (
    ("--canonicalize",),
    ("--cse",),
    ("--inline",),
    ("--convert-linalg-to-loops",),
    ("--convert-linalg-to-affine-loops",),
    ("--convert-linalg-to-affine-loops", "--lower-affine", "--cse"),
    ("--linalg-generalize-named-ops",),
    ("--fold-memref-alias-ops",),
    ("--expand-strided-metadata",),
    ("--buffer-hoisting", "--buffer-loop-hoisting"),
    ("--promote-buffers-to-stack",),
    ("--loop-invariant-code-motion",),
)
_TO_CF = (("--convert-scf-to-cf",), ("--convert-scf-to-cf", "--canonicalize"))
_ROUNDS = (0, 1, 1, 2, 2, 3, 3, 4)
_TRIES = 10


@dataclass
class _Lineage:
    text: str
    history: list
    rounds: int


def breed(random, seeds, count):
    """Up to `count` different programs in custom form, each with a note of how it came about."""
    family = [_Lineage(*_ancestor(random, seeds), random.choice(_ROUNDS)) for _ in range(count)]
    _advance([(one, one.text, None) for one in family])
    _pass_through(random, family, 0.25)
    for number in range(max(_ROUNDS)):
        mutated = ((one, _mutate(random, one.text)) for one in family if one.rounds > number)
        _advance([(one, *mutation) for one, mutation in mutated if mutation])
    _pass_through(random, family, 0.35)
    printed = run_passes([one.text for one in family])
    return {text: ", ".join(one.history) for text, one in zip(printed, family, strict=True) if "@p_main" in text}


def _ancestor(random, seeds):
    draw = random.random()
    if draw < 0.83 and seeds:
        # Short programs cost less, and a mutation is more likely to meet their copy.
        name = min(random.choices(list(seeds), k=2), key=lambda name: len(seeds[name]))
        return seeds[name], [name]
    if draw < 0.985:
        return buffer_program(random, managed_by_pass=random.random() < 0.3), ["generated"]
    return tensor_program(random), ["generated"]


def _mutate(random, text):
    """The text after one mutation and its name, or None if none applies."""
    weights = KEEP_ALIASES if promises_disjointness(text) else MUTATIONS
    for mutation in random.choices(list(weights), list(weights.values()), k=_TRIES):
        mutant = Mutant(text, random)
        try:
            mutation(mutant)
        except Inapplicable:
            continue
        return str(mutant), mutation.__name__
    return None


def _pass_through(random, family, share):
    """Send a share of the programs, and all that take no mutation, through a pipeline that suits them."""
    # A few pipelines to a batch, since each costs a start of the tool.
    general = random.sample(_PIPELINES, 4)
    chosen = defaultdict(list)
    for one in family:
        if random.random() < share or not one.rounds:
            suited = [*general, *(_TO_CF * 3 if '"scf.' in one.text else ())]
            if "tensor<" in one.text:
                suited += [(_BUFFERIZE,), (_BUFFERIZE, DEALLOCATE)]
            elif '"memref.alloc"' in one.text and "dealloc" not in one.text:
                suited += [(DEALLOCATE,)] * 3
            chosen[random.choice(suited)].append(one)
    for flags, members in chosen.items():
        _advance([(one, one.text, " ".join(flags)) for one in members], *flags)


def _advance(changes, *flags):
    """Take each (lineage, text, note) that `mlir-opt` accepts and that breaks no promise."""
    printed = run_passes([text for _, text, _ in changes], *flags, GENERIC)
    for (one, _, note), text in zip(changes, printed, strict=True):
        if note is None:
            one.text = text
        elif text and text != one.text and uses_behind_tensors(text) <= uses_behind_tensors(one.text):
            one.text = text
            one.history.append(note)

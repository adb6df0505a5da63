"""Shrink a failing program by deleting ops.

Hypothesis would shrink with one native compilation per attempt. Here each round tries every deletion in one batch.
"""

import re
from dataclasses import replace

from harness import CAREFUL, check, is_valid

_ROUNDS = 6
_NAME = re.compile(r"[%@][\w.$-]+")


def reduce(batch, text, verdict):
    """A smaller program that breaks the same property, and its verdict."""

    def failing(deletions):
        """The deletions after which the program is valid and still fails."""
        candidates = {_without(text, deletion): deletion for deletion in deletions}
        valid = [candidate for candidate in candidates if is_valid(candidate, batch.options)]
        verdicts = check(replace(batch, programs=tuple(valid)), CAREFUL) if valid else []
        pairs = zip(valid, verdicts, strict=True)
        return [(candidates[candidate], found) for candidate, found in pairs if kind(found) == kind(verdict)]

    for _ in range(_ROUNDS):
        singles = sorted(failing(_deletions(text.splitlines())), key=lambda pair: -len(pair[0]))
        if not singles:
            break
        unions = [frozenset().union(*(lines for lines, _ in singles[: n + 1])) for n in range(1, len(singles))]
        deletion, verdict = max([singles[0], *failing(unions)], key=lambda pair: len(pair[0]))
        text = _without(text, deletion)
    return text, verdict


def kind(verdict):
    """What tells one failure from another: the property and, for an exception, its type and place."""
    return verdict.broken, re.match(r"(\w+ in \S+:\d+)?", verdict.detail)[0]


def symptom(verdict):
    """A finer `kind`, to choose failures that may have different causes: what went wrong, after which rules."""
    what = re.search(r"AFTER [a-z]+ [a-z]*|aligned to|a view of|after [a-z]+,", verdict.detail)
    return *kind(verdict), what[0] if what else "", " ".join(verdict.rules)


def report(batch, text, verdict, origin):
    """A file that shows the failure: the program, under comments with the options and the rewritten text."""
    notes = [f"Broken: {verdict.broken}", *verdict.detail.splitlines(), f"distinct_args={batch.options.distinct_args}"]
    notes += [f"Applied: {' '.join(verdict.rules)}", f"From: {origin}"]
    if "order" in verdict.broken:
        notes.append(f"rules={batch.order}")
    return "".join(
        [*(f"// {note}\n" for note in notes), text, *(f"// {line}\n" for line in verdict.output.splitlines())]
    )


def _without(text, deletion):
    return "".join(line for number, line in enumerate(text.splitlines(keepends=True)) if number not in deletion)


def _deletions(lines):
    """For each op, the lines to delete with it: its regions, and all that uses its results. Also loops to unwrap."""
    ends = [_end(lines, number) for number in range(len(lines))]
    names = [set(_NAME.findall(line)) for line in lines]
    for start, line in enumerate(lines):
        if line.lstrip().startswith(("}", "^", "return", "cf.assert")):
            continue
        deletion, pending = set(), [start]
        while pending:
            number = pending.pop()
            deletion.update(range(number, ends[number]))
            defined = re.match(r" *(%[\w.$-]+)|\S[^@]*(@[\w.$-]+)", lines[number])
            for user in range(number + 1, len(lines)) if defined else ():
                # A value's name means nothing after its region ends.
                if defined[1] and _indent(lines[user]) < _indent(lines[number]):
                    break
                if user not in deletion and (defined[1] or defined[2]) in names[user]:
                    pending.append(user)
        yield frozenset(deletion)
        if ends[start] > start + 1:
            yield frozenset({start, ends[start] - 1})


def _indent(line):
    return len(line) - len(line.lstrip())


def _end(lines, start):
    """The line after the op that begins at `start`."""
    depth = 0
    for number in range(start, len(lines)):
        depth += lines[number].count("{") - lines[number].count("}")
        if depth <= 0:
            return number + 1
    return len(lines)

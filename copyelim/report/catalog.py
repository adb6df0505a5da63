"""The documentation of rules and of the reasons for keeping a copy."""

from __future__ import annotations

from collections.abc import Collection, Iterable

from copyelim.errors import CopyelimError
from copyelim.report.style import Paint

ALL = "all"


def rules() -> dict[str, str]:
    """Each rule's documentation in Markdown, by name, in the order in which rules are tried."""
    from copyelim.passes import RULES

    return {name: rule.doc.strip() for name, rule in RULES.items()}


def reasons() -> dict[str, str]:
    """The documentation of each reason for keeping a copy, by name."""
    from copyelim.passes import REASONS

    return {name: doc.strip() for name, doc in REASONS.items()}


def documentation(name: str) -> str:
    """The documentation of a rule or a reason."""
    docs = reasons() | rules()
    if name not in docs:
        raise CopyelimError(f"unknown rule {name!r}{suggestion(name, docs)}")
    return docs[name]


def first_paragraph(doc: str) -> str:
    """The opening paragraph, on one line."""
    return " ".join(doc.split("\n\n")[0].split())


def choose_rules(select: Iterable[str] | None = None, ignore: Iterable[str] = ()) -> tuple[str, ...] | None:
    """The rules in `select` but not in `ignore`, for `Options.rules` or `Gates.rules`. `all` names every rule."""
    ignored = set(ignore)
    if select is None and not ignored:
        return None
    selected = {ALL} if select is None else set(select)
    from copyelim.passes import RULES

    check_rules(sorted((selected | ignored) - {ALL}))
    # A rule that is named outranks `all` on the other side.
    return tuple(name for name in RULES if name not in ignored and (name in selected or ALL in selected - ignored))


def check_rules(names: Iterable[str]) -> None:
    """Refuse a name that is no rule's."""
    from copyelim.passes import RULES

    for name in names:
        if name in RULES:
            continue
        if name in reasons():
            raise CopyelimError(f"{name!r} is a reason for keeping a copy, and never fails the lint; it is not a rule")
        raise CopyelimError(f"unknown rule {name!r}{suggestion(name, RULES)}")


def suggestion(name: str, known: Collection[str]) -> str:
    """The end of a message about a name that is not among the known ones."""
    from difflib import get_close_matches

    close = get_close_matches(name.lower().replace("_", "-"), known, n=1, cutoff=0.7)
    return f"; did you mean {close[0]!r}?" if close else f"; choose from {', '.join(known)}"


def listing(paint: Paint) -> str:
    """Each name with the first sentence of its documentation."""
    groups = {"Rules": rules(), "Reasons for keeping a copy": reasons()}
    width = max(len(name) for docs in groups.values() for name in docs)
    return "\n".join(
        f"{paint('bold', title)}\n"
        + "".join(f"  {name:<{width}}  {_first_sentence(doc)}\n" for name, doc in docs.items())
        for title, docs in groups.items()
    )


def _first_sentence(doc: str) -> str:
    return first_paragraph(doc).split(". ")[0].removesuffix(".") + "."


def _section(name: str, doc: str) -> str:
    return f"### {name}\n\n{doc}\n"


def reference() -> str:
    """The page on rules, in Markdown."""
    rows = "".join(
        f"| [{name}](#{name}) | {_first_sentence(doc).replace('|', '&#124;')} |\n" for name, doc in rules().items()
    )
    return "\n".join(
        [
            "# Rules and reasons\n",
            "<!-- Generated from the source: copyelim rule --all > docs/rules.md -->\n",
            "Each finding has a name in brackets: the rule that removes the copy, or the reason that keeps it.\n"
            "`copyelim rule NAME` prints one entry. `--select` and `--ignore` take the names of rules.\n",
            "## Rules\n",
            f"| rule | what it does |\n| --- | --- |\n{rows}",
            *(_section(name, doc) for name, doc in rules().items()),
            "## Reasons for keeping a copy\n",
            *(_section(name, doc) for name, doc in reasons().items()),
        ]
    )

"""Joining programs into one whose kernels are plain functions, which a tape can call. See common/play.cl."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from .device import source_of

_COMMENTS = re.compile(r"//.*|/\*(?s:.*?)\*/")
_DIRECTIVES = re.compile(r"^[ \t]*#(?:.*\\\n)*.*", re.MULTILINE)
_ARGUMENTS = {"buffer": "BUFFER({})", "int": "{}", "float": "as_float({})"}


class Call(NamedTuple):
    source: str
    kernel: str
    kinds: tuple[str, ...]  # Of its arguments after the count: keys of _ARGUMENTS.


def joined(calls: Sequence[Call]) -> str:
    """A program with the kernel `play`. On its tape, a call is its number in this list, a count and its arguments."""
    sources = list(dict.fromkeys(call.source for call in calls))
    cases = []
    for number, (source, kernel, kinds) in enumerate(calls):
        arguments = ["item", "count", *(_ARGUMENTS[kind].format(f"call[{2 + i}]") for i, kind in enumerate(kinds))]
        run = f"EACH_ITEM {kernel}_of_{sources.index(source)}({', '.join(arguments)})"
        cases.append(f"case {number}: {run}; call += {len(arguments)}; break;")
    parts = ["#undef BRANCHY", "#define BRANCHY", *(_apart(source, number) for number, source in enumerate(sources))]
    return "\n".join([*parts, f"#define CALLS {' '.join(cases)}", source_of("common/play.cl")])


def _apart(source: str, number: int) -> str:
    """All that it declares is renamed, and each kernel takes its work-item's number."""
    source = _COMMENTS.sub("", source)
    names = _declared(source)
    source = re.sub(r"\b[A-Za-z_]\w*", lambda word: word[0] + f"_of_{number}" * (word[0] in names), source)
    return re.sub(r"\bkernel void (\w+)\(", r"INLINE void \1(uint work_item, ", source).replace(
        "get_global_id(0)", "(size_t)work_item"
    )


def _declared(source: str) -> set[str]:
    """Its macros, and its functions, types, constants and enumerators outside any function."""
    names = set(re.findall(r"^[ \t]*#define (\w+)", source, re.MULTILINE))
    source = _DIRECTIVES.sub("", source)
    for members in re.findall(r"\benum\b[\w\s]*\{(.*?)\}", source, re.DOTALL):
        names.update(re.findall(r"(?:^|,)\s*(\w+)", members))
    depth, last = 0, ""
    for token in re.findall(r"\w+|\S", source):
        if depth == 0 and token in "(;,=[" and last.isidentifier() and not last.startswith("__"):
            names.add(last)
        depth, last = depth + (token in "({[") - (token in ")}]"), token
    return names

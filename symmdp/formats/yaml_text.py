"""YAML in and out, with every scalar kept as text: `no` is not False, and 0.1 is not a float."""

from collections.abc import Iterator
from typing import Any

import yaml

from symmdp.errors import InputError, LimitError
from symmdp.model.written import Entries, Listing, Text, quoted, refusal

MAX_DEPTH = 30
MAX_REPEATED = 1_000_000  # entries that aliases may stand for
ADVICE = {
    "\t": "indent with spaces, not tabs",
    "\N{NO-BREAK SPACE}": "replace the no-break space with an ordinary one",
    "```": "remove the Markdown fence",
    ": >": "start a range with its parameter, as in r > 0",
}

# The classes in C are some 25 times faster, but PyYAML can be built without them.
_Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


class _Dumper(getattr(yaml, "CSafeDumper", yaml.SafeDumper)):  # type: ignore[misc]
    yaml_implicit_resolvers: dict[str, Any] = {}

    def ignore_aliases(self, data: object) -> bool:
        return True


def parse_yaml(text: str, open_brackets: bool = False) -> Any:
    """The document as `Entries`, `Listing` and `Text`, which are a dict, a list and a str with a `line`.

    A comma inside brackets splits an entry. That is refused, unless the caller will mend `open_brackets`.

    >>> answers = parse_yaml("a: 0.1\\nb: [no]")
    >>> answers, answers["b"][0].line
    ({'a': '0.1', 'b': ['no']}, 2)
    """
    try:
        events = yaml.parse(text, _Loader)
        builder = _Builder(events, open_brackets)
        documents = [builder.node(next(events), 0) for e in events if isinstance(e, yaml.DocumentStartEvent)]
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(error, text) from None
    except yaml.YAMLError as error:
        raise InputError(f"this is not valid YAML: {str(error).splitlines()[0]}") from None
    first, *others = [document for document in documents if document != ""] or [None]
    if first is None:
        raise InputError("the file is empty", 1)
    if others:
        raise refusal("the file holds more than one YAML document", others[0])
    return first


def yaml_text(data: object) -> str:
    """YAML for dicts, lists and strings, with each innermost list or mapping on one line."""
    return yaml.dump(
        data, Dumper=_Dumper, default_flow_style=None, sort_keys=False, allow_unicode=True, width=110
    )


class _Builder:
    def __init__(self, events: Iterator[Any], open_brackets: bool) -> None:
        self.events, self.open_brackets = events, open_brackets
        self.anchors: dict[str, tuple[Any, int]] = {}  # each with the number of entries in it
        self.size = self.repeated = 0

    def node(self, event: Any, depth: int) -> Any:
        line, before = event.start_mark.line + 1, self.size
        self.size += 1
        if depth > MAX_DEPTH:
            raise LimitError(f"the nesting is past the limit of {MAX_DEPTH} levels", line)
        node: Any
        if isinstance(event, yaml.ScalarEvent):
            node = Text(event.value, line)
        elif isinstance(event, yaml.AliasEvent):
            return self._alias(event.anchor, line)
        else:
            children = list(self._children(depth + 1, event.flow_style))
            node = Listing(children) if isinstance(event, yaml.SequenceStartEvent) else _entries(children)
            node.line = line
        if event.anchor:
            self.anchors[event.anchor] = node, self.size - before
        return node

    def _children(self, depth: int, commas_separate: bool) -> Iterator[Any]:
        while not isinstance(event := next(self.events), yaml.CollectionEndEvent):
            bare = commas_separate and isinstance(event, yaml.ScalarEvent) and not event.style
            if bare and not self.open_brackets and event.value.count("(") > event.value.count(")"):
                advice = 'close it, or put quotes round an entry that holds a comma, as in "(0, 1)"'
                raise InputError(
                    f"the bracket in {quoted(event.value)} is open; {advice}", event.start_mark.line + 1
                )
            yield self.node(event, depth)

    def _alias(self, anchor: str, line: int) -> Any:
        if anchor not in self.anchors:
            raise InputError(f"*{anchor} refers to no anchor; if it is text, put it in quotes", line)
        node, size = self.anchors[anchor]
        self.size += size
        self.repeated += size
        if self.repeated > MAX_REPEATED:
            raise LimitError(f"aliases are past the limit of {MAX_REPEATED:,} repeated entries", line)
        return node


def _entries(children: list[Any]) -> Entries:
    entries, inherited = Entries(), Entries()
    for key, value in zip(children[::2], children[1::2], strict=True):
        if not isinstance(key, Text):
            raise refusal(f"a key must be a name, not {quoted(key)}; put it in quotes", key)
        if key in entries:
            raise refusal(f"the key {quoted(key)} is repeated", key)
        if value == "" and ":" in key:
            raise refusal(f"{quoted(key)} needs a space after its colon", key)
        if key == "<<" and isinstance(value, Entries):
            inherited |= value
        else:
            entries[key] = value
    entries.update({key: value for key, value in inherited.items() if key not in entries})
    return entries


def _syntax_error(error: yaml.MarkedYAMLError, text: str) -> InputError:
    line = error.problem_mark.line + 1 if error.problem_mark else 1
    cause = f"this is not valid YAML: {error.problem}"
    if error.context and error.context_mark and error.context_mark.line + 1 != line:
        cause += f", {error.context} that starts on line {error.context_mark.line + 1}"
    near = "\n".join(text.split("\n")[max(line - 2, 0) : line])
    cause += next((f"; {advice}" for sign, advice in ADVICE.items() if sign in near), "")
    return InputError(cause, line)

"""Reading a Cassandra file: a preamble, a start, and then entries."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from symmdp.algebra import total
from symmdp.errors import InputError, located
from symmdp.formats.cassandra.entries import Probabilities, Rewards, distribution
from symmdp.formats.cassandra.tokens import NUMBER, ONE, PREAMBLE, Cells, Items, Tokens, within_limit
from symmdp.model import MDP
from symmdp.model.reading import rescaling_note
from symmdp.model.written import Text, quoted, refusal


def from_cassandra(text: str, name: str | None = None) -> MDP:
    tokens, rescaled = Tokens(text), list[str]()
    keywords, items = _read_preamble(tokens)
    states, actions, seen = items["states"], items["actions"], items.get("observations")
    within_limit(len(states) * len(actions), tokens.line)
    start = _read_start(tokens, states, rescaled)
    if seen and not start:
        start = dict.fromkeys(range(len(states)), ONE / len(states))
    moves = Probabilities("T", actions, states, states)
    sights = seen and Probabilities("O", actions, states, seen)
    rewards = Rewards(actions, states, states, *([seen] if seen else []))
    while tokens.next:
        if tokens.skip("T"):
            moves.read(tokens, start)
        elif sights and tokens.skip("O"):
            sights.read(tokens, start)
        elif tokens.skip("R"):
            rewards.read(tokens)
        else:
            raise tokens.unexpected("T:, O: or R:" if seen else "T: or R:", _advice(tokens.next))
    steps = moves.resolve(tokens.line, rescaled)
    sighted = sights.resolve(tokens.line, rescaled) if sights else {}
    if seen:
        keywords["observations"] = [
            (actions.names[a], states.names[s], seen.names[o], p)
            for (a, s), row in sighted.items()
            for o, p in row.items()
        ]
    with located(1):
        return MDP(
            _transitions(steps, sighted, rewards),
            name=name,
            start={states.names[s]: p for s, p in start.items()} if start else None,
            notes=rescaling_note(rescaled),
            **keywords,
        )


def _advice(word: str) -> str:
    if word in (*PREAMBLE, "start"):
        return "; the preamble comes first, then start, and then the entries"
    if word == "O":
        return "; the preamble declares no observations"
    return "; the entry before it has too many numbers" if NUMBER.fullmatch(word) else ""


def _read_preamble(tokens: Tokens) -> tuple[dict[str, Any], dict[str, Items]]:
    sections: dict[Text, list[Text]] = {}
    while tokens.next in PREAMBLE:
        section = tokens.take()
        if section in sections:
            raise refusal(f"{section} is given twice", section)
        tokens.expect(":")
        sections[section] = tokens.words()
    for needed in ("discount", "states", "actions"):
        if needed not in sections:
            raise tokens.unexpected(f"{needed}:", "; the preamble comes first, and must give it")
    keywords, items = dict[str, Any](), {}
    for section, words in sections.items():
        if section not in ("discount", "values"):
            items[str(section)] = Items(section, words)
        elif section == "discount" and len(words) == 1:
            tokens.value(words[0])
            keywords["discount"] = words[0]
        elif section == "values" and words in (["reward"], ["cost"]):
            keywords["objective"] = "minimise" if words == ["cost"] else "maximise"
        else:
            wanted = "one number" if section == "discount" else "reward or cost"
            raise refusal(f"{section} is {wanted}, not {quoted(' '.join(words))}", section)
    return keywords, items


def _read_start(tokens: Tokens, states: Items, rescaled: list[str]) -> Cells | None:
    line, everything = tokens.line, range(len(states))
    if not tokens.skip("start"):
        return None
    include = tokens.skip("include")
    exclude = not include and tokens.skip("exclude")
    tokens.expect(":")
    words = tokens.words()
    if not (include or exclude) and words and all(re.match(r"[-+.\d]", word) for word in words):
        if len(words) == len(states) and words != ["0"]:
            return distribution(dict(enumerate(map(tokens.value, words))), "start", line, rescaled)
        if len(words) > 1 or not words[0].isdigit():
            raise InputError(f"start needs {len(states)} probabilities, but has {len(words)}", line)
    listed = set(everything if words == ["uniform"] else map(states.index, words))
    kept = [s for s in everything if (s in listed) != exclude]
    if not kept:
        raise InputError("start leaves no state to start in", line)
    return dict.fromkeys(kept, ONE / len(kept))


def _transitions(
    steps: Mapping[tuple[int, int], Cells], sighted: Mapping[tuple[int, int], Cells], rewards: Rewards
) -> Iterator[tuple[Any, ...]]:
    """The rows of the model. A reward that depends on the observation is averaged over it."""
    actions, states = rewards.axes[0].names, rewards.axes[1].names
    if averaged := rewards.depend_on_observation():
        within_limit(sum(len(sighted[a, after]) for (a, _), row in steps.items() for after in row), None)
    for (a, s), row in steps.items():
        for after, p in row.items():
            if averaged:
                reward = total(q * rewards.of(a, s, after, o) for o, q in sighted[a, after].items())
            else:
                reward = rewards.of(a, s, after, *([0] if sighted else []))
            yield states[s], actions[a], states[after], p, reward

"""A model as plain data in the shape of its YAML file, and back. States become their labels."""

from collections.abc import Callable, Mapping
from dataclasses import asdict
from functools import partial
from typing import Any

from symmdp.algebra import Exact, RationalFunction, to_term
from symmdp.errors import located
from symmdp.formats.files import VERSION, check_version
from symmdp.model import MDP, Policy
from symmdp.model.clock import Clock
from symmdp.model.control import LinearQuadratic
from symmdp.model.reading import keywords_of
from symmdp.model.table import once_each
from symmdp.model.written import line_of, quoted, refusal
from symmdp.syntax import DEFAULT, to_source, to_text
from symmdp.syntax.plain import bare_symbols
from symmdp.syntax.term import RELATIONS, Apply, Term, operands

NOTHING = ("", "~", "null")  # the ways in which YAML and JSON give a key no value


def from_description(description: object) -> MDP:
    """The model of a parsed model file, or of what `describe` gave."""
    if not isinstance(description, Mapping):
        cause = f"a model is a mapping with keys such as transitions, not {quoted(description)}"
        raise refusal(cause, description)
    keywords = {key: None if value in NOTHING else value for key, value in description.items()}
    check_version(keywords.pop("version", None) or VERSION)
    with located(line_of(description)):
        return (LinearQuadratic if "A" in keywords or "B" in keywords else MDP)(**keywords)


def describe(mdp: MDP) -> dict[str, Any]:
    """Dicts, lists and text, from which `from_description` makes the same model.

    >>> describe(MDP(chain=[("A", "A", 1, 0.5)], discount="1/2"))
    {'version': '1', 'discount': '0.5', 'chain': [['A', 'A', '1', '0.5']]}
    """
    number, ranges = partial(number_text, decimals=mdp.decimals), mdp.ranges
    description: dict[str, Any] = {
        "version": str(VERSION),
        "name": mdp.name,
        "notes": [note for note in mdp.notes if not mdp.clock or note != mdp.clock.note],
        "notation": {key: x for key, x in asdict(mdp.notation).items() if x != getattr(DEFAULT, key)},
        "discount": number(
            ranges.discount if ranges.discount and not ranges.plain_discount else mdp.discount
        ),
        "parameters": {name: number(spec) for name, spec in ranges.declarations().items()},
        "horizon": None if mdp.horizon is None else str(mdp.horizon),
    }
    if isinstance(mdp, LinearQuadratic):
        description |= {key: [[*map(number, row)] for row in a] for key, a in mdp.matrices.items()}
    else:
        description |= _tables(mdp, number) | (_rates(mdp, mdp.clock, number) if mdp.clock else {})
    if (name := ranges.discount) and description["parameters"].get(name) == f"0 <= {name} <= 1":
        del description["parameters"][name]
    return {key: value for key, value in description.items() if value or (key == "policy" and value == {})}


def _tables(mdp: MDP, number: Callable[[Any], str]) -> dict[str, Any]:
    keywords, label = keywords_of(mdp), mdp.label

    def by_label(numbers: Mapping[Any, Exact]) -> dict[str, str]:
        return {label(name): number(x) for name, x in numbers.items()}

    def choice(weights: Mapping[Any, Exact]) -> str | dict[str, str]:
        only = label(next(iter(weights)))
        return only if len(weights) == 1 and only not in NOTHING else by_label(weights)

    def table(policy: Policy) -> dict[str, Any]:
        return {label(state): choice(weights) for state, weights in policy.items()}

    states, actions, nexts, probabilities, rewards = zip(*mdp.rows, strict=True)
    names = [states, actions, nexts] if mdp.has_actions else [states, nexts]
    columns = [
        *(map(label, column) for column in names),
        *(once_each(number, c) for c in (probabilities, rewards)),
    ]
    return {
        "objective": keywords["objective"],
        "terminal": by_label(mdp.terminal) if any(mdp.terminal.values()) else list(map(label, mdp.terminal)),
        "start": mdp.start and choice(mdp.start),
        "transitions" if mdp.has_actions else "chain": list(map(list, zip(*columns, strict=True))),
        "state_rewards": by_label(mdp.state_rewards),
        "entry_rewards": by_label(mdp.entry_rewards),
        "observations": [[*map(label, row[:-1]), number(row[-1])] for row in keywords["observations"] or ()],
        "policies": {name: table(policy) for name, policy in mdp.policies.items()},
        "policy": mdp.policy_name or (mdp.policy and table(mdp.policy)),
        "layout": [list(map(label, row)) for row in keywords["layout"] or ()],
    }


def _rates(mdp: MDP, clock: Clock, number: Callable[[Any], str]) -> dict[str, Any]:
    """The keys of continuous time, in place of those of its ticks."""
    own, label = clock.keywords(mdp), mdp.label
    return dict.fromkeys(("discount", "transitions", "chain")) | {
        "rates": [[*map(label, row[:3]), *map(number, row[3:])] for row in own["rates"]],
        "reward_rates": {
            label(s): {label(a): number(x) for a, x in rates.items()}
            for s, rates in own["reward_rates"].items()
        },
        "discount_rate": number(clock.discount_rate),
        "clock": number(clock.rate),
    }


def number_text(x: Exact | Term | str | int, decimals: bool = False) -> str:
    """A number, a formula or a range, as it would be typed."""
    if isinstance(x, str | int):
        return str(x)
    if isinstance(x, Term):
        return bare_symbols(_range_text(x))
    if isinstance(x, RationalFunction):
        return bare_symbols(to_source(to_term(x))).replace("**", "^")
    return to_text(to_term(x, decimals)).replace("−", "-")


def _range_text(condition: Term) -> str:
    """Links that share a side are chained, as in 0 <= p <= 1."""
    text, last = "", None
    for link in operands(condition, "and"):
        if isinstance(link, Apply) and link.op in RELATIONS:
            left, right = link.args
            text += ("" if left == last else f" and {to_source(left)}") + f" {link.op} {to_source(right)}"
            last = right
        else:
            text, last = f"{text} and ({to_text(link)})", None
    return text.removeprefix(" and ")

"""The words of a paper: what is asked for, the setting of each part, and the conventions."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from fractions import Fraction

from symmdp.algebra import to_term
from symmdp.answers.topics import is_whole, sorts_of
from symmdp.errors import InputError
from symmdp.explain.working import listed
from symmdp.formats.description import number_text
from symmdp.model import MDP
from symmdp.model.clock import discounting
from symmdp.model.control import LinearQuadratic
from symmdp.model.events import is_about_the_return
from symmdp.model.quantities import resolve
from symmdp.syntax import GENERAL, Vocabulary, canonical, parse
from symmdp.syntax.term import Quantity, Sym, Term, Words, equation, free_symbols, joined

BOUNDS = (
    "A bound on the return takes the model's least or greatest reward at every step. "
    "It allows for an episode's ending, after which every reward is 0."
)
OCCUPANCY = (
    "A state's occupancy is the expected sum of $gamma^t$ over the times $t$, from 0, of its visits. "
    "A terminal state counts once. With two states, the first is where the episode starts."
)
CONTROL = (
    "In a linear-quadratic system a policy is u = Kx, and its total cost from x is xᵀPx. "
    "The first step's cost is not discounted. A subscript on P or K counts the decisions that are left, "
    "and P is 0 when none is, unless stated. With no subscript and no horizon,"
    " time runs for ever, and a formula for P need hold only where it is finite. "
    "P and K are those of the policy that is given. They are optimal if none is, or if they have a star."
)
# What each kind of quantity is called, and how the front page defines it.
TERMS = {
    "V": ("value", "$V(s)$ is the expected return from the state $s$."),
    "Q": (
        "action value",
        "$Q(s, a)$ is the expected return from taking $a$ in $s$ and then following the policy.",
    ),
    "A": ("advantage", "The advantage is $A(s, a) = Q(s, a) - V(s)$."),
    "J": ("expected return", "$J$ is the expected return from the start."),
    "pi": (
        "set of all optimal actions",
        "The optimal actions of a state are all those with $Q*(s, a) = V*(s)$.",
    ),
    "r": ("expected reward", "$r(s, a)$ is the expected reward of one step."),
    "delta": ("expected TD error", "The TD error of a step from $s$ to $s'$ is $r + gamma V(s') - V(s)$."),
    "G": ("return", "A sequence of rewards starts at the first step, and what it repeats goes on for ever."),
    "G_min": ("lower bound on the return", BOUNDS),
    "G_max": ("upper bound on the return", BOUNDS),
    "gain": ("gain", "The gain is the long-run average reward of a step, with no discount."),
    "bias": ("bias", "The bias is the total excess of the rewards over the gain, with a long-run mean of 0."),
    "stationary": ("stationary probability", "A stationary probability is a state's long-run share of time."),
    "occupancy": ("occupancy", OCCUPANCY),
    "duration": (
        "expected duration",
        "The duration is the number of steps until a terminal state is reached.",
    ),
    "period": ("period", "A state's period is the greatest common divisor of the lengths of its cycles."),
    "b": (
        "belief",
        "A belief is a state's probability, given the actions and observations in order from the start. "
        "An observation before any action is of the first state, and “step” is a move.",
    ),
    "Pr": ("probability", ""),
    "Var": ("variance of the return", ""),
    "P": ("cost coefficient", CONTROL),
    "K": ("gain", CONTROL),
}
RETURN = (
    "The return is $R_1 + gamma R_2 + gamma^2 R_3 + ...$, so the reward of the first step is not discounted. "
    "It runs over an unbounded horizon, unless a number of decisions is stated."
)
TERMINAL = (
    "A terminal state ends the episode. What it is worth counts as its value, in every sweep too, "
    "and so is discounted like that of any next state."
)
MARKS = (
    "A quantity with a star is optimal, and one that carries a policy's name is under that policy. "
    "Any other is under the policy $pi$."
)
EVENTS = (
    "Pr lists what happens, in order from the start, and what it leaves out may be anything. "
    "What follows a bar came first. An observation before any action is of the first state."
)
STEPS = (
    "A subscript on a quantity counts the decisions that are left. "
    "With none left, a state is worth 0 unless it is terminal."
)
UNDISCOUNTED = "With a discount of 1, a value is the limit of the expected partial sums, if there is one."
CONTINUOUS = (
    "In continuous time, a discount rate β weighs a reward at time t by exp(−βt). A gain is then for a unit "
    "of time, and a duration is a time. Whatever counts steps counts the ticks of the model's clock."
)
UNSEEN = "Where states are hidden, $J*$ is the best that a policy can do from observations alone."
SEVERAL = "Where a part asks for several values, write each as an equation, one a line."
PLACEHOLDER = r"(?<![_^}a-z])\{(\w+)\}"  # but not the braces of LaTeX
TIMELESS = {"gain", "bias", "stationary", "duration", "period", "b", "r"}  # no discount enters into them


def is_timeless(x: Quantity) -> bool:
    return x.kind in TIMELESS or (x.kind == "Pr" and not is_about_the_return(x))


def words(text: str, vocabulary: Vocabulary) -> Words:
    """Text with its mathematics between dollar signs. What cannot be read as mathematics stays text.

    >>> words("Pay $5 or $6 for $gamma$.", GENERAL)
    ('Pay $5 or $6 for ', Sym(name='gamma'), '.')
    """
    found: list[str | Term] = []
    for i, piece in enumerate(re.split(r"\$(?!\s)([^$]+)(?<!\s)\$(?!\d)", " ".join(text.split()))):
        try:
            found.append(parse(piece, vocabulary) if i % 2 else piece)
        except InputError:
            found.append(f"${piece}$")
    return tuple(found)


def filled_in(text: str, mdp: MDP) -> str:
    """Text with each {name} of a fixed parameter replaced by its value."""

    def value(name: re.Match[str]) -> str:
        x = mdp.fixed.get(canonical(name[1]))
        return name[0] if x is None else number_text(x, mdp.decimals)

    return re.sub(PLACEHOLDER, value, text)


def marks_text(marks: Fraction | int) -> str:
    return f"{float(marks):.3g} mark{'s' * (marks != 1)}" if marks < 100 else f"{float(marks):g} marks"


def requested(mdp: MDP, x: Quantity, named: bool = True) -> Words:
    """A quantity as the object of a sentence: the value V(s) in each state s."""
    is_best = x.policy == "*" or (isinstance(mdp, LinearQuadratic) and not mdp.K)
    is_matrix = isinstance(mdp, LinearQuadratic) and mdp.of_entries(x) != x
    noun = "cost matrix" if is_matrix and x.kind == "P" else TERMS[x.kind][0]
    name = f"the {'optimal ' * (is_best and x.kind != 'pi')}{noun} "
    name *= named and x.kind not in TERMS[x.kind][0].split()
    if x.kind == "pi" and not x.args:
        return name, replace(x, args=(Sym("s"),)), " in each state ", Sym("s"), " that has a choice"
    if is_whole(x):
        return name, x
    missing = sorts_of(mdp, x)[len(x.args) :]
    letters = [Sym(letter) for letter in (("s", "s'") if missing == "ss" else missing)]
    scope = [(" each action " if letter.name == "a" else " each state ", letter) for letter in letters]
    ongoing = " that is not terminal" if mdp.terminal and missing == "s" else ""
    each = (
        word
        for i, pair in enumerate(scope)
        for word in (" and" if i else " for" if letters[0].name == "a" else " in", *pair)
    )
    return name, replace(x, args=(*x.args, *letters)), *each, ongoing


def setting(mdp: MDP, shown: MDP, discounted: bool) -> Words:
    """The values and ranges that hold in one part, of the discount and of the symbols that are shown."""
    discount = mdp.ranges.discount
    names = [name for name in dict.fromkeys((discount, *shown.parameters)) if name]
    names = [
        name
        for name in names
        if (discounted and not (mdp.clock and name == discount)) or name not in discounting(mdp)
    ]
    facts: list[Term] = (
        [] if discount or mdp.clock else [equation(Sym("gamma"), to_term(mdp.discount, mdp.decimals))]
    )
    facts += [
        equation(Sym(name), to_term(mdp.fixed[name], mdp.decimals)) for name in names if name in mdp.fixed
    ]
    ranges: dict[frozenset[Sym], list[Term]] = {}
    for condition in mdp.domain.conditions:
        if (symbols := frozenset(free_symbols(condition))) & set(map(Sym, names)):
            ranges.setdefault(symbols, []).append(condition)
    facts += [joined("and", own) for own in ranges.values()]
    return ("Take ", *listed(facts, len(facts)), ". ") if facts else ()


def conventions(asked: Iterable[tuple[MDP, Quantity, bool]]) -> Iterator[Words]:
    """The sentences needed for each model, its quantity, and whether its discount may be 1."""
    found: dict[str, bool] = {}
    for mdp, x, undiscounted in asked:
        if isinstance(mdp, LinearQuadratic):
            found[CONTROL] = True
            continue
        resolved, timed = resolve(mdp, x), not is_timeless(x)
        needs = {
            RETURN: timed,
            TERMINAL: timed and bool(mdp.terminal),
            TERMS["V"][1]: x.kind in ("Q", "A", "pi", "delta"),
            TERMS["Q"][1]: x.kind in ("A", "pi"),
            TERMS[x.kind][1]: True,
            EVENTS: x.kind == "Pr" and bool(x.args) and not timed,
            MARKS: resolved.policy is not None and not mdp.is_chain,
            STEPS: resolved.steps is not None,
            UNDISCOUNTED: timed and undiscounted and resolved.steps is None,
            CONTINUOUS: mdp.clock is not None,
            UNSEEN: mdp.observations is not None and resolved.policy == "*",
        }
        found |= {sentence: True for sentence, needed in needs.items() if needed and sentence}
    order = [RETURN, TERMINAL, *(text for _, text in TERMS.values()), MARKS, STEPS, UNDISCOUNTED, UNSEEN]
    order += [EVENTS, CONTINUOUS]
    return (words(sentence, GENERAL) for sentence in dict.fromkeys(order) if sentence in found)

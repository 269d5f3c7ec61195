"""On random models: what symmdp prints holds, and an injected mistake is the first thing flagged."""

import random
from fractions import Fraction

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

import symmdp as sm

seeds = st.integers(0, 10**6)


def random_rows(rng, actions="a"):
    states = [f"S{i}" for i in range(rng.randint(2, 4))]
    rows = []
    for s in states:
        for a in actions:
            p = Fraction(rng.choice([1, 2, 3, 4]), rng.choice([9, 10]))
            first, second = rng.sample([*states, "end"], 2)
            rows += [(s, a, first, p, rng.randint(1, 9)), (s, a, second, 1 - p, -rng.randint(1, 9))]
    return rows


def model(rows):
    return sm.MDP(rows, terminal=["end"] * any(row[2] == "end" for row in rows), start="S0")


@settings(max_examples=12)
@given(seeds, st.sampled_from(["V", "Q(S1,a)", "J", "V_2(S0)", "V*(S0)", "V*_2(S1)", "pi*"]), st.data())
def test_every_worked_solution_holds(seed, asked, data):
    mdp = model(random_rows(random.Random(seed), "ab" if "*" in asked else "a"))
    mdp = mdp.at(data.draw(st.sampled_from([{}, {"gamma": "1/2"}, {"gamma": 1}])))
    method = data.draw(st.sampled_from([None, "matrix"])) if asked == "V" and mdp.parameters else None
    worked = sm.solution(mdp, asked, method=method)
    for format in "text", "latex":
        lines = sm.check(mdp, worked.export(format)).lines
        assert [line.text for line in lines if not line.judgement.holds] == []
        assert all(line.verdict == "correct" or "≈" in line.read_as for line in lines)


def test_two_algebraic_breakpoints_are_read_back():
    mdp = model(random_rows(random.Random(600), "ab"))
    worked = sm.solution(mdp, "pi*")
    assert "There is another at" in worked.export("text")
    for format in "text", "latex":
        assert all(line.judgement.holds for line in sm.check(mdp, worked.export(format)).lines)


SLIPS = {
    "dropped-discount": "{p}·({r} + V({t})) + {q}·({u} + γV({w}))",
    "dropped-reward": "{p}·γV({t}) + {q}·({u} + γV({w}))",
    "discounted-reward": "{p}·γ({r} + V({t})) + {q}·γ({u} + V({w}))",
    "swapped-probabilities": "{q}·({r} + γV({t})) + {p}·({u} + γV({w}))",
    "sign-error": "{p}·(-{r} + γV({t})) + {q}·({u} + γV({w}))",
    "same-state": "{p}·({r} + γV({s})) + {q}·({u} + γV({s}))",
    "max-for-expectation": "max({r} + γV({t}), {u} + γV({w}))",
    None: "{p}·({r} + γV({t})) + {q}·({u} + γV({w}))",
}


@pytest.mark.parametrize("mistake", list(filter(None, SLIPS)))
@settings(max_examples=8)
@given(seeds)
def test_an_injected_mistake_is_blamed_once(mistake, seed):
    rng = random.Random(seed)
    rows = random_rows(rng)
    pairs = list(zip(rows[::2], rows[1::2], strict=True))
    place = rng.randrange(len(pairs))
    lines = [
        f"V({s}) = " + SLIPS[mistake if i == place else None].format(s=s, t=t, p=p, r=r, w=w, q=q, u=u)
        for i, ((s, _, t, p, r), (_, _, w, q, u)) in enumerate(pairs)
    ]
    right, own = (solved([SLIPS[None], SLIPS[mistake]][slipped], pairs, place) for slipped in (0, 1))
    if own == right:
        return
    lines += [f"V({s}) = {value}" for s, value in (own or {}).items()]
    report = sm.check(model(rows), "\n".join(lines))
    verdicts = ["wrong" if i == place else "correct" for i in range(len(pairs))]
    verdicts += ["correct" if own[s] == right[s] else "follows" for s in own or ()]
    assert [line.verdict for line in report.lines] == verdicts
    assert report.first_error.mistake == mistake


def solved(form, pairs, place):
    """The solution of the student's equations, by SymPy, where they are linear."""
    if "max" in form:
        return None
    unknown = {first[0]: sympy.Symbol(first[0]) for first, _ in pairs}
    equations = []
    for i, ((s, _, t, p, r), (_, _, w, q, u)) in enumerate(pairs):
        text = (form if i == place else SLIPS[None]).format(s=s, t=t, p=p, r=r, w=w, q=q, u=u)
        source = text.replace("·", "*").replace("γ", "g*").replace("V(end)", "0").replace("V(", "(")
        equations.append(unknown[s] - sympy.sympify(source, unknown))
    (values,) = sympy.linsolve(equations, list(unknown.values()))
    return {s: str(sympy.cancel(x)).replace("g", "gamma") for s, x in zip(unknown, values, strict=True)}

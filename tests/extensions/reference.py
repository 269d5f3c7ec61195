"""Random models, and answers by brute force in Fractions."""

import json
import random
from collections import Counter
from fractions import Fraction as F

import symmdp as sm


def chances(rng, count):
    weights = [rng.randint(1, 4) for _ in range(count)]
    return [F(w, sum(weights)) for w in weights]


def spread(rng, things, most=3):
    chosen = rng.sample(things, rng.randint(1, min(most, len(things))))
    return dict(zip(chosen, chances(rng, len(chosen)), strict=True))


def random_model(seed, states=3, actions="ab", ending=True, observed=False, most=3):
    """The keywords of a model with a stochastic policy, and perhaps a terminal state with a value."""
    rng = random.Random(seed)
    live = [f"s{i}" for i in range(states)]
    terminal = {"end": rng.randint(-3, 3)} if ending and seed % 2 else {}
    everywhere = [*live, *terminal]
    keywords = {
        "transitions": [
            (s, a, t, p, rng.randint(-2, 3))
            for s in live
            for a in actions
            for t, p in spread(rng, everywhere, most).items()
        ],
        "terminal": terminal,
        "start": spread(rng, everywhere),
        "discount": rng.choice([F(1, 2), F(9, 10), 1]),
        "policy": {s: spread(rng, list(actions)) for s in live},
    }
    if observed:
        seen = everywhere if seed % 4 == 1 else live
        rows = [(a, s, o, p) for a in actions for s in seen for o, p in spread(rng, ["x", "y"]).items()]
        keywords |= {"observations": rows, "policy": None}
    return keywords


def episodes(model, horizon):
    """Each (path, probability, return)."""
    gamma, terminal = model["discount"], model["terminal"]

    def extend(path, p, g, t):
        s = path[-1]
        if s in terminal or t == horizon:
            yield path, p, g + gamma**t * terminal.get(s, 0)
            return
        for origin, a, after, q, r in model["transitions"]:
            if origin == s and a in model["policy"][s]:
                yield from extend(
                    (*path, a, r, after), p * model["policy"][s][a] * q, g + gamma**t * r, t + 1
                )

    return [episode for s, p in model["start"].items() for episode in extend((s,), p, 0, 0)]


def returns(model, horizon):
    found = Counter()
    for _, p, g in episodes(model, horizon):
        found[g] += p
    return found


def exact(answer):
    """A verified answer, whose working checks too, as a Fraction."""
    assert answer.finding.verdict == "verified", answer.finding
    assert answer.derivation.finding.verdict == "verified", answer.derivation.finding
    return F(int(answer.value.numerator), int(answer.value.denominator))


def saved(tmp_path, mdp, *quantities, change=lambda text: text):
    """The verdict on a saved solution."""
    path = tmp_path / "saved.json"
    path.write_text(change(json.dumps(sm.solution(mdp, *quantities).data())), encoding="utf-8")
    return sm.verify(path).verdict

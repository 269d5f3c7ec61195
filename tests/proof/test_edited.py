"""Saved derivations, written by hand, that would pass a false claim if a side condition were missing."""

import json

import pytest

import symmdp as sm
from symmdp.formats import describe
from symmdp.proof.reading import read
from symmdp.syntax import to_json


@pytest.fixture
def verdict(tmp_path):
    def run(*steps, model=None, given=(), lemma=None):
        data = {"hypotheses": given, "claim": steps[-1]["statement"], "steps": steps}
        if model:
            data["model"] = describe(model)
        if lemma:
            *needs, claim = lemma
            proof = [step(claim, "algebra", *needs)]
            data["lemmas"] = [{"name": "lemma", "hypotheses": needs, "claim": claim, "steps": proof}]
        (tmp_path / "saved.json").write_text(json.dumps(data))
        return sm.verify(tmp_path / "saved.json").verdict

    return run


def step(statement, rule="algebra", *premises, **more):
    return {"statement": statement, "rule": rule, "premises": premises, **more}


def loop(discount):
    return sm.MDP(chain=[("A", "A", 1, 1)], discount=discount, parameters={"x": "real", "y": "real"})


ABSORBS, CANCELS = "V(A) = V(A) + x", "forall y: (y = y + x => x = 0)"


@pytest.mark.parametrize(
    "steps",
    [
        [step("x = 0", "cite", cites="lemma", witness=["y = V(A)"])],
        [step(f"{ABSORBS} => {ABSORBS}", "assume"), step("x = 0", "algebra", f"{ABSORBS} => {ABSORBS}")],
        [step(CANCELS), step("x = 0", "instantiate", CANCELS, witness=["V(A)"])],
    ],
    ids=["cite", "assume", "instantiate"],
)
def test_an_infinite_value_does_not_cancel_in_a_hypothesis_that_is_not_cited(steps, verdict):
    found = [
        verdict(*steps, model=loop(g), given=[ABSORBS], lemma=["y = y + x", "x = 0"]) for g in (1, "1/2")
    ]
    assert found == ["unknown", "verified"]


@pytest.mark.parametrize(
    ("mdp", "quantity", "rule"),
    [
        (loop(1), "V(A)", "solution"),
        (loop(1), "G(repeat(1))", "return"),
        (loop(1), "gain(A)", "long run"),
        (loop(1), "period(A)", "period"),
        (loop(1), "Pr(A | A)", "probability"),
    ],
)
def test_a_condition_that_is_undefined_hides_no_case(mdp, quantity, rule, verdict):
    answer = sm.ask(mdp, quantity)
    steps = answer.data()["derivations"][0]["steps"]
    witness = next((each.get("witness", []) for each in steps if each["rule"] == rule), [])
    true = answer.entry()["exact"]

    def by_cases(value, condition):
        claim = f"{quantity} = {{{value} if {condition}; {value} otherwise}}"
        return verdict(
            step(claim.replace("otherwise", f"if x < 7; {true} otherwise"), rule, witness=witness), model=mdp
        )

    assert by_cases(true, "sqrt(1 + x^2) > 2") == "verified"
    assert by_cases(5, "sqrt(-1 - x^2) > 2") == by_cases(true, "1/x > 2") == "refuted"


def test_an_optimal_value_has_no_pole_that_cancels(verdict):
    mdp = sm.MDP([("A", "a", "A", 1, 1), ("A", "b", "A", 1, 0)])
    last = sm.ask(mdp, "V*(A)").data()["derivations"][0]["steps"][-1]
    for factor, expected in ("(2 - gamma)", "verified"), ("(1 - 2gamma)", "refuted"):
        assert verdict(last | {"statement": f"V*(A) = {factor}/({factor}(1 - gamma))"}, model=mdp) == expected


@pytest.mark.parametrize("lemma", ["y >= 0 or y < 0", "forall k: y^2 >= 0", "not (y^2 < 0)"])
@pytest.mark.parametrize("value", ["1/2", "1/0", "1/x", "sqrt(-1)", "sum_{j} 1"])
def test_a_variable_stands_only_for_a_number(lemma, value, verdict):
    cited = step(lemma.replace("y", f"({value})"), "cite", cites="lemma", witness=[f"y = {value}"])
    assert (verdict(cited, lemma=[lemma]) == "verified") == (value == "1/2")


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        ("Pr(X = 1, Y = 2 | C) = Pr(X = 1 | Y = 2, C)", "refuted"),
        ("Pr(X = 1, Y = 2) = Pr(X = 1 | Y = 2)", "refuted"),
        ("Pr(X = 1, Y = 2 | C) = Pr(Y = 2, X = 1 | C)", "verified"),
        ("0 * sum_{x in D} {1 if x = 0; 2 if x = 1} = 0", "unknown"),
        ("0 * sum_{x in D} {1 if x = 0; 2 otherwise} = 0", "verified"),
    ],
)
def test_what_is_read_alike(claim, expected, verdict):
    assert verdict(step(claim)) == expected


def test_an_episode_that_starts_at_its_end_is_paid_nothing(verdict):
    mdp = sm.MDP(chain=[("A", "A", 1, 1)], terminal=["end"], start="A")
    paid = step({"tree": to_json(read("forall t: R_t >= 1"))}, "dynamics")
    assert verdict(paid, model=mdp) == "verified"
    assert verdict(paid, model=mdp.replace(start={"A": "1/2", "end": "1/2"})) == "refuted"


@pytest.mark.parametrize(
    "x",
    [
        *(["symbol", name] for name in ("∞", "oo", "1 + 1")),
        ["apply", "E", ["symbol", "R_t"]],
        ["name", "∞"],
        ["apply", "f_1 + g", ["symbol", "x"]],
        ["quantity", "V", "pi + 1", None],
    ],
)
def test_a_tree_means_what_it_is_shown_as(x, verdict):
    assert verdict(step({"tree": ["apply", "=", ["symbol", "x"], ["symbol", "x"]]})) == "verified"
    with pytest.raises(sm.InputError, match="a name that it cannot have"):
        verdict(step({"tree": ["apply", "=", x, x]}))


@pytest.mark.parametrize("rule", ["definition", "policy", "backward induction", "probability", "long run"])
@pytest.mark.parametrize(
    "quantity",
    [
        ["V", None, None],
        ["Q", None, None, ["name", "A"]],
        ["Pr", None, None],
        ["pi", None, None, ["symbol", "s"]],
    ],
)
def test_a_quantity_without_its_arguments_is_refuted(quantity, rule, verdict):
    claim = {"tree": ["apply", "=", ["quantity", *quantity], ["number", "1", None]]}
    assert verdict(step(claim, rule), model=loop("1/2")) == "refuted"

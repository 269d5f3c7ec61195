"""Saved proofs and answers are checked again from the file alone."""

import json

import pytest

import symmdp as sm
from symmdp.cli import main
from symmdp.explain.theorems import LIBRARY
from symmdp.formats.derivations import derivation_data, derivation_from


@pytest.fixture
def status(tmp_path, capsys):
    """The exit status of `symmdp verify` on some data."""

    def run(data):
        (tmp_path / "saved.json").write_text(data if isinstance(data, str) else json.dumps(data))
        return main(["verify", str(tmp_path / "saved.json")])

    return run


def saved(subject):
    return json.loads(subject.export("json"))


@pytest.mark.parametrize("name", ["td-error-mean", "occupancy-sum"])
def test_a_theorem_reads_back_with_all_its_lemmas(name, status):
    data = saved(sm.prove(name))
    assert "tree" not in json.dumps(data)
    assert status(data) == 0


@pytest.mark.parametrize("name", [name for name in LIBRARY if name.startswith("false")])
def test_a_counterexample_carries_its_model(name, status):
    assert status(saved(sm.prove(name))) == 0


def test_an_instance_is_tied_to_its_model(status):
    data = saved(sm.prove("return-bounds", sm.load("cyclic")))
    assert status(data) == 0
    data["model"]["transitions"][0][-1] = "6"
    assert status(data) == 1


EDITS = {
    "claim": lambda data: data.update(claim="Σ_{k=0}^∞ x^k = 1/(1 + x)"),
    "dropped hypothesis": lambda data: data["hypotheses"].pop(),
    "weaker hypothesis": lambda data: data.update(hypotheses=["-1 <= x < 1"]),
    "impossible hypothesis": lambda data: data.update(hypotheses=["1 < x < -1"]),
    "step": lambda data: data["steps"][0].update(statement="lim_{n→∞} x^n = 1"),
    "rule": lambda data: data["steps"][0].update(rule="obviously"),
    "no steps": lambda data: data["steps"].clear(),
    "a lemma's proof": lambda data: data["lemmas"][0]["steps"].clear(),
}


@pytest.mark.parametrize("edit", EDITS)
def test_an_edited_proof_fails_whatever_verdict_it_holds(edit, status):
    data = saved(sm.prove("geometric-series"))
    EDITS[edit](data)
    assert data["verdict"] == "verified" and status(data) == 1


def test_a_stored_verdict_is_not_read(status):
    assert status(saved(sm.prove("geometric-sum")) | {"verdict": "refuted"}) == 0


def test_a_title_is_not_shown_as_verified(status, capsys):
    steps = [{"statement": "1 = 1", "rule": "algebra"}]
    assert status({"title": "Fermat", "hypotheses": [], "claim": "1 = 1", "steps": steps}) == 0
    assert "Fermat" not in capsys.readouterr().out


def test_a_lemma_cannot_pass_for_an_axiom(status):
    forged = {"name": "sum-swap", "hypotheses": [], "claim": "1 = 2", "steps": []}
    steps = [{"statement": "1 = 2", "rule": "cite", "cites": "sum-swap"}]
    assert status({"hypotheses": [], "claim": "1 = 2", "steps": steps, "lemmas": [forged]}) == 1


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("{", "line 1: this is not JSON"),
        ("[" * 100_000, "nested"),
        ([1], "not the JSON of"),
        ({"claim": "1 = 1", "version": 2}, "version 2"),
        ({"claim": "1 = 1", "steps": []}, "has no hypotheses"),
        ({"claim": "1 = ", "hypotheses": [], "steps": []}, "the claim"),
        ({"claim": 3, "hypotheses": [], "steps": []}, "written as a string"),
        ({"claim": "1 = 1", "hypotheses": [], "steps": ["1 = 1"]}, "step 1 must be an object"),
        ({"claim": "1 = 1", "hypotheses": [], "steps": [{"statement": "1 = 1"}]}, "step 1 has no rule"),
        ({"answers": []}, "has no model"),
        ({"claim": "1/2x = 1", "hypotheses": [], "steps": []}, "two readings"),
        ({"claim": "1 = 2", "answers": []}, "both answers and claim"),
    ],
    ids=range(12),
)
def test_a_malformed_file_gets_one_message(data, message, status, capsys):
    assert status(data) == 2
    assert message in capsys.readouterr().err


def test_answers(status):
    data = saved(sm.solution(sm.load("cyclic"), "V(S0)"))
    assert status(data) == 0
    data["answers"][0]["exact"] = "(190 + 104*gamma)/(50 - 6*gamma**2)"
    assert status(data) == 0
    data["answers"][0]["exact"] = "(96 + 52*gamma)/(25 - 3*gamma**2)"
    assert status(data) == 1
    data["answers"][0]["quantity"] = "V"
    assert status(data) == 2


def test_the_working_and_the_model_of_an_answer_are_checked_too(status):
    data = saved(sm.solution(sm.load("cyclic"), "V(S0)"))
    data["derivations"][0]["steps"][0]["statement"] = "V(S0) = 3"
    assert status(data) == 1
    data = saved(sm.solution(sm.load("cyclic"), "V(S0)"))
    data["model"]["transitions"][0][-1] = "6"
    assert status(data) == 1


def test_optimal_actions(status):
    mdp = sm.MDP([("A", "x", "A", 1, 1), ("A", "y", "A", 1, 0)], discount="1/2")
    data = saved(sm.solution(mdp, "pi*(A)"))
    assert status(data) == 0
    data["answers"][0]["actions"] = ["y"]
    assert status(data) == 1


@pytest.mark.parametrize("label", ["a, b", "1/2", "x)", "gamma", "in", "(0, 1)", "V"])
def test_odd_labels_read_back(label):
    mdp = sm.MDP([(label, "go", "B", 1, 1), ("B", "go", label, 1, 0)])
    data = json.loads(json.dumps(derivation_data(sm.value(mdp).derivation)))
    assert derivation_from(data, mdp).verdict == "verified"


def test_the_title_of_some_working_is_not_vouched_for(tmp_path):
    path = tmp_path / "saved.json"
    data = saved(sm.solution(sm.load("cyclic"), "V(S0)"))
    data["derivations"][0]["title"] = "V(S0) = 999"
    path.write_text(json.dumps(data))
    shown = sm.verify(path).export("text")
    assert "Derivation 1 is verified" in shown and "999" not in shown


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([("A", "end", 1, 1)], 0),
        ([("A", "A", "1/2", 1), ("A", "B", "1/2", 0), ("B", "A", "1/2", 0), ("B", "B", "1/2", -1)], 0),
        ([("A", "A", 1, 1)], 1),
        ([("A", "B", 1, 1), ("B", "A", 1, -1)], 1),
        ([("A", "A", "p", 1), ("A", "end", "1 - p", 1)], 1),
    ],
    ids=["ends", "settles", "infinite", "undefined", "infinite at p = 1"],
)
def test_undiscounted_equations_hold_among_finite_values(rows, expected, status, capsys):
    mdp = sm.MDP(chain=rows, terminal=["end"], discount=1, parameters={"p": "0 <= p <= 1"})
    data = saved(sm.bellman(mdp))
    assert status(data) == expected
    assert ("V(A) is infinite or undefined" in " ".join(capsys.readouterr().out.split())) == bool(expected)
    data["equations"][0]["equals"] += " + 1"
    assert status(data) == 1 and "refuted" in capsys.readouterr().out


RING = sm.MDP(chain=[((i, 0), ((i + 1) % 4, 0), 1, i % 2 / 2) for i in range(4)], start=(0, 0))
ANALYSES = {
    "kind": (lambda: sm.kind(sm.load("tiger")), '"hidden": true', '"hidden": false'),
    "classes": (lambda: sm.classes(RING), '"period": 4', '"period": 2'),
    "markov": (
        lambda: sm.markov_test(RING, lambda s: s[0] % 2),
        '["1", "0", "1", "0.5"]',
        '["1", "0", "1", "1"]',
    ),
    "not markov": (lambda: sm.markov_test(sm.load("location")), '"exact": "2/3"', '"exact": "1/3"'),
    "trajectories": (
        lambda: sm.trajectories(sm.load("acyclic"), start="S0"),
        '"start": "S0"}',
        '"start": "S1"}',
    ),
    "distribution": (lambda: sm.distribution(RING, "uniform", 3), '"mean": "', '"mean": "1 + '),
    "vectors": (lambda: sm.alpha_vectors(sm.load("tiger").at(gamma=0.75), 2), '"horizon": 2', '"horizon": 1'),
}


@pytest.mark.parametrize("topic", ANALYSES)
def test_an_analysis_is_found_again(topic, status, capsys):
    find, old, new = ANALYSES[topic]
    text = json.dumps(saved(find()))
    assert status(text) == 0
    assert old in text and status(text.replace(old, new)) == 1
    assert "refuted" in capsys.readouterr().out


def test_an_analysis_states_all_of_the_result_and_no_more(status):
    data = saved(sm.distribution(sm.load("cyclic"), horizon=2, start="S0"))
    assert status(data | {"verdict": "refuted"}) == 0
    assert status(data | {"distribution": data["distribution"][1:]}) == 1
    assert status(data | {"median": "3"}) == 1
    for asked in {"topic": "mean"}, {"topic": "kind", "horizon": 2}, {"topic": "classes", "policy": [1]}, 3:
        assert status(data | {"analysis": asked}) == 2
    data["model"]["transitions"][0][-1] = "6"
    assert status(data) == 1

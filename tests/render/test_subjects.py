import pytest

from symmdp.formats import examples, load
from symmdp.model import MDP
from symmdp.proof.derivation import Derivation, Step
from symmdp.syntax import parse


def doubling(last):
    given, middle, claim = parse("2x = 4"), parse("x = 2"), parse(last)
    steps = Step(middle, "algebra", (given,), ("halve",)), Step(claim, "algebra", (middle,), ("square",))
    return Derivation(("Squaring",), claim, steps, (given,))


def test_a_derivation_shows_its_hypotheses_claim_steps_and_verdict():
    words = [line.split()[0] for line in str(doubling("x^2 = 4")).splitlines()[2:]]
    assert words == ["Hypotheses", "2x", "Claim", "x²", "Proof", "x", "x²", "✓"]


def test_a_derivation_that_does_not_check_numbers_its_steps_and_names_the_one_that_fails():
    text = str(doubling("x^2 = 5"))
    assert "(2) square" in text
    assert "✗ refuted: step 2" in text


@pytest.mark.parametrize("name", examples())
def test_every_example_is_written_in_every_format(name):
    mdp = load(name)
    assert all("discount" in mdp.export(format) for format in ("text", "markdown", "latex", "html"))
    assert mdp.export("pdf").startswith(b"%PDF")


def test_a_model_states_its_conventions():
    rows = [("a", "go", "end", "p", 2), ("a", "go", "a", "1 - p", 0), ("a", "rest", "a", 1, 1)]
    rules = {"discount": 0.5, "horizon": 3, "start": "a", "objective": "minimise", "state_rewards": {"a": 7}}
    mixed = {"a": {"go": 0.25, "rest": 0.75}}
    mdp = MDP(rows, parameters={"p": "0 < p < 1"}, terminal={"end": 5}, policy=mixed, **rules)
    text = " ".join(str(mdp).split())
    for phrase in (
        "γ = 0.5",
        "0 < p < 1",
        "end (worth 5)",
        "3 decisions",
        "start in a",
        "adds a cost: 7 for a",
    ):
        assert phrase in text
    assert "a go end p 2 a 1 − p 0 rest a 1 1" in text
    assert "go with probability 0.25" in text


def test_a_gridworld_is_described_in_words():
    assert "as aimed with probability 0.8, and to each side with 0.1" in str(load("4x3"))
    assert "From r0c1 every action jumps to r4c1 and pays 10." in str(load("gridworld"))
    assert "A move into r0c4 pays 1." in str(load("maze"))


@pytest.mark.parametrize("change", [("B", "left", "B", 1, 0), ("A", "left", "A", 1, 9)])
def test_an_irregular_gridworld_gets_its_table_instead(change):
    rows = {(s, a): (s, a, to, 1, 0) for s in "AB" for a, to in (("left", "A"), ("right", "B"))}
    assert "A move pays 0" in str(MDP(list(rows.values()), layout=[["A", "B"]]))
    text = str(MDP(list((rows | {change[:2]: change}).values()), layout=[["A", "B"]]))
    assert "A move" not in text and "probability" in text


def test_a_large_model_is_summarised():
    text = str(MDP(chain=[(i, (i + 1) % 5000, 1, 1) for i in range(5000)]))
    assert "5,000 states" in text and len(text) < 2000

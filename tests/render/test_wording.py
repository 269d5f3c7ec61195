"""What is written round an answer: its range, and the names in it."""

import pytest

import symmdp as sm
from symmdp.syntax import parse, to_latex, to_text


@pytest.mark.parametrize(
    ("quantity", "shown"),
    [("gain", False), ("Pr(S1 | S0)", False), ("Pr_2(G >= 5 | S0)", True), ("V(S1)", True)],
)
def test_the_range_of_the_discount_is_shown_where_it_matters(quantity, shown):
    assert ("0 ≤ γ < 1" in sm.solution(sm.load("cyclic"), quantity).export()) == shown


def test_the_range_of_the_discount_stays_if_it_is_also_a_probability():
    leaky = sm.MDP(chain=[("s", "s", "gamma", 1), ("s", "end", "1 - gamma", 0)], terminal=["end"])
    assert "0 ≤ γ < 1" in sm.solution(leaky, "gain(s)").export()  # at γ = 1 the gain is 1, not 0


@pytest.mark.parametrize("written", ["V*(unsold, 0)", "π*(unsold, 1)"])
def test_a_pair_that_names_a_state_has_one_pair_of_brackets(written):
    vocabulary = sm.load("sale").vocabulary
    quantity = parse(written, vocabulary)
    assert to_text(quantity) == written
    assert parse(to_latex(quantity), vocabulary) == quantity


def test_histories_in_a_chain_have_no_actions():
    test = sm.markov_test(sm.load("weather").at(q="3/4"))
    assert "step" not in test.export()
    assert test.disagreements[0][0].exact == sm.ask(test.model, "Pr(o = dry | o = dry, step)").exact


def test_the_riccati_working_states_each_formula_before_its_numbers():
    working = sm.control(sm.LinearQuadratic(A=1, B=2, Q=1, R=1), horizon=2).export()
    assert "With 2 decisions left, K_2 = −B·P_1·A/(R + B²P_1)\n" in working

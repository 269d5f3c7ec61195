import pytest

import symmdp as sm

CYCLIC = sm.load("cyclic").at(gamma=1)


def test_an_unbounded_value_is_not_answered_with_that_of_the_horizon():
    assert str(sm.ask(CYCLIC, "V_∞(S0)").exact) == "147/22"
    with pytest.raises(sm.InputError, match="no horizon"):
        sm.ask(CYCLIC.replace(horizon=2), "V_∞(S0)")
    assert sm.check(CYCLIC.replace(horizon=2), "V_∞(S0) = 147/22").lines[0].verdict == "unreadable"


@pytest.mark.parametrize("quantity", ["Q(S3)", "A(S3)"])
def test_a_terminal_state_has_no_table_of_actions(quantity):
    with pytest.raises(sm.InputError, match="S3 is terminal"):
        sm.solution(CYCLIC, quantity)


def test_a_fraction_that_would_not_fit_on_a_line_is_rounded():
    answer = sm.discounted_return([1] * 50, discount=0.9)
    assert "≈ 9.94846" in str(answer) and str(answer.exact.p)[:20] not in str(answer)
    assert answer.entry()["exact"] == str(answer.exact)


def test_two_breakpoints_share_a_sentence():
    prizes = [("s", "a", "end", 1, "1 - x"), ("s", "b", "end", 1, "2/3"), ("s", "c", "end", 1, "x")]
    mdp = sm.MDP(prizes, terminal=["end"], discount=1, parameters={"x": "real"})
    assert "There is another at x = 2/3." in str(sm.ask(mdp, "pi*(s)"))


def test_in_markdown_the_remarks_on_a_line_are_set_in():
    shown = sm.check(CYCLIC, "V(S1) = 2").export("markdown")
    assert "\n> Here the left side" in shown

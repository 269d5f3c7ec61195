import pytest

import symmdp as sm


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: sm.ask("cyclic", "V(S0)"), "is not a model"),
        (lambda: sm.solution("cyclic"), "is not a model"),
        (lambda: sm.ask(sm.load("cyclic"), 3), "is not a quantity"),
        (lambda: sm.load("gold").at(gamma="gamma"), "to free it"),
    ],
)
def test_a_mistaken_call_is_refused_by_name(call, cause):
    with pytest.raises(sm.InputError, match=cause):
        call()


@pytest.mark.parametrize("name", ["max", "min", "sum", "lim"])
def test_a_parameter_may_be_named_like_an_operator(tmp_path, name):
    mdp = sm.MDP(chain=[("a", "a", 1, f"{name}^2")], parameters={name: "real"}, discount="1/2")
    sm.convert(mdp, tmp_path / "m.yaml")
    assert sm.value(sm.load(tmp_path / "m.yaml")).at({name: 3})["a"] == 18
    assert sm.check(mdp, f"V(a) = 2{name}^2").holds

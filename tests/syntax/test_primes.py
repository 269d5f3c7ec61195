import json

import pytest
import sympy as sp

import symmdp as sm
from symmdp.cli import main

MODEL = """
parameters: {r: real, "r'": "r' > 0"}
terminal: {t: "r'"}
transitions: [[a, x, t, 1, "2*r'"], [a, y, t, 1, r]]
"""


@pytest.mark.parametrize("command", [["solve", "V*(a)", "Q*(a,x)"], ["bellman"]])
def test_a_primed_parameter_is_saved_in_sympy_syntax(tmp_path, command):
    model, saved = tmp_path / "m.yaml", tmp_path / "saved.json"
    model.write_text(MODEL)
    assert main([command[0], str(model), *command[1:], "-o", str(saved)]) == 0
    data = json.loads(saved.read_text())
    for entry in data.get("answers", ()):
        found = sp.sympify(entry["exact"], {"gamma": sp.Symbol("gamma")})
        assert found == sm.ask(sm.load(model), entry["quantity"]).exact
    assert "Symbol" not in str(data["model"])
    assert sm.verify(saved).verdict == "verified"
    saved.write_text(saved.read_text().replace('Symbol(\\"r\'\\")', "r'"))
    assert sm.verify(saved).verdict == "verified"

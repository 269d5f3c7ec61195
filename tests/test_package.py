import io
import pkgutil
import subprocess
import sys

import pytest

import symmdp as sm
from symmdp.cli import app, main


def test_no_public_name_is_hidden_by_a_module():
    assert not {module.name for module in pkgutil.iter_modules(sm.__path__)} & set(sm.__all__)


def test_every_public_name_is_documented():
    assert [name for name in sm.__all__ if not getattr(sm, name).__doc__] == []


def test_the_main_job_loads_no_heavy_library():
    script = "import sys; from symmdp.cli import main; main(['solve', 'cyclic']); print(*sys.modules)"
    printed = subprocess.check_output([sys.executable, "-X", "utf8", "-c", script], encoding="utf-8")
    assert "V(S0) = (95 + 52γ)/(25 − 3γ²)" in printed
    assert "verified" in printed
    assert not {"sympy", "numpy", "scipy", "matplotlib", "z3"} & set(printed.splitlines()[-1].split())


def test_only_a_slider_needs_ipywidgets():
    script = "import sys; sys.modules['ipywidgets'] = None; from symmdp import *; slider(load('cyclic'))"
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "in slider" in ended.stderr
    assert ended.stderr.endswith('pip install "symmdp[notebook]"\n')


@pytest.mark.parametrize("command", [name for name in app if not name.startswith("-")])
def test_help_suits_a_terminal_without_unicode(command, monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "ascii"))
    assert main([command, "--help"]) == 0


def test_an_error_suits_a_terminal_without_unicode(monkeypatch):
    monkeypatch.setattr(sys, "stderr", io.TextIOWrapper(written := io.BytesIO(), "ascii", write_through=True))
    assert main(["solve", "cyclic", "V(γ)"]) == 2
    assert b"there is no state gamma" in written.getvalue()

import re
import shutil
import subprocess
from html.parser import HTMLParser

import mistune
import pytest

import symmdp as sm
from symmdp.errors import InputError
from symmdp.render.document import Document, Equations, Figure, Line, Paragraph, Status, equations
from symmdp.render.flow import FlowingPrinter, pieces
from symmdp.syntax import DEFAULT, parse
from symmdp.syntax.symbols import Target


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"needs {program}")


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data


def pdflatex(source, folder):
    (folder / "a.tex").write_text(source, "utf-8")
    run = subprocess.run(["pdflatex", "-interaction=batchmode", "a.tex"], cwd=folder, capture_output=True)
    log = (folder / "a.log").read_text("latin-1")
    assert run.returncode == 0, log[-2000:]
    return log


def pdftotext(path, *options):
    return subprocess.run(
        ["pdftotext", *options, path, "-"], capture_output=True, text=True, check=True
    ).stdout


def test_html_keeps_text_as_text_and_needs_no_network(hostile):
    source = hostile.export("html", detail="full")
    page = Page(source)
    assert {"math", "details", "table"} <= page.tags
    assert not page.tags & {"script", "img", "link", "a"}
    assert "<script>alert(1)</script>" in page.text
    assert "http" not in source


@pytest.mark.parametrize("plugins", [["table", "math"], ["table"]])
def test_markdown_keeps_text_as_text_with_or_without_mathematics(hostile, plugins):
    source = mistune.create_markdown(escape=False, plugins=plugins)(hostile.export("markdown", detail="full"))
    page = Page(source)
    assert not page.tags & {"script", "img", "a", "h1"}
    assert "[link](x) `code` *a* __b__ | ~^" in page.text
    assert source.count("<td") == 5 * 4


@needs("pdflatex")
def test_latex_compiles_with_hostile_text(hostile, tmp_path):
    pdflatex(hostile.export("latex", detail="full"), tmp_path)
    assert (tmp_path / "a.pdf").stat().st_size


@needs("pdflatex")
def test_a_latex_fragment_compiles_with_the_packages_it_names_and_never_overflows(long, tmp_path):
    fragment = long.export("latex-fragment")
    packages = fragment.splitlines()[0].removeprefix("% Needs ")
    opening = rf"\documentclass{{article}}\usepackage[margin=1in]{{geometry}}{packages}\begin{{document}}"
    assert "Overfull" not in pdflatex(f"{opening}\n{fragment}\n{fragment}\\end{{document}}", tmp_path)


@needs("pdftotext")
def test_pdf_keeps_text_as_text(hostile, tmp_path):
    hostile.save(tmp_path / "a.pdf", detail="full")
    text = pdftotext(tmp_path / "a.pdf")
    assert '#panic("x") $ ] // /* @a' in text
    assert "the end" in text


@needs("pdftotext")
def test_pdf_stays_inside_its_margins(long, tmp_path):
    long.save(tmp_path / "a.pdf")
    rights = re.findall(r'xMax="([\d.]+)"', pdftotext(tmp_path / "a.pdf", "-bbox"))
    assert 450 < max(map(float, rights)) < (210 - 21) / 25.4 * 72


@pytest.mark.parametrize(
    "form", ["sum_{x, y} (□)", "sum_{k=□}^{□} k", "(□)^2", "x^(□)", "sqrt(□)", "|□|", "1/(□)"]
)
def test_a_line_never_breaks_inside_a_script_or_a_group(form):
    x = parse(form.replace("□", " + ".join(f"{k}x^{k}" for k in range(100, 112))))
    for line in pieces(FlowingPrinter(Target.LATEX, DEFAULT)(x)):
        assert all(piece.count("{") == piece.count("}") for piece in line)
    assert Document((), (equations(x),)).export("pdf").startswith(b"%PDF")


def test_equal_documents_give_equal_bytes():
    document = Document(("A figure",), (Figure(lambda ax: ax.plot([0, 1])),))
    first = document.export("pdf")
    assert first.startswith(b"%PDF") and b"CreationDate" not in first
    assert first == document.export("pdf")
    assert document.export("html") == document.export("html")


def test_formats_without_pictures_show_what_stands_in():
    document = Document((), (Figure(lambda ax: 1 / 0, instead=(Paragraph(("a table",)),)),))
    assert all("a table" in document.export(format) for format in ("text", "markdown", "latex"))


def test_jupyter_gets_markdown_in_which_substeps_fold():
    line = Line(parse("x = 1/2"), ("halve",), (equations(parse("2x = 1")),))
    bundle = Document((), (Equations((line,)),))._repr_mimebundle_()
    before, folded = bundle["text/markdown"].split("<details")
    assert r"x & = \frac{1}{2} && \text{halve}" in before
    assert "2 x & = 1" in folded
    assert "x = 1/2" in bundle["text/plain"]


@pytest.mark.parametrize(
    ("statement", "beside"),
    [
        (
            "(1 + 2x + 3x^2 + 4x^3)/(4 + 3x + 2x^2 + x^3) <= (5 + 6x + 7x^2 + 8x^3)/(8 + 7x + 6x^2 + 5x^3)",
            True,
        ),
        ("y = " + " + ".join(f"{n}x" for n in range(10, 23)), False),
    ],
)
def test_a_reason_stands_beside_its_formula_if_both_fit_once_typeset(statement, beside):
    line = Line(parse(statement), ("since no term is negative",))
    assert ("&&" in Document((), (Equations((line,)),)).export("markdown")) == beside


def test_markdown_keeps_a_small_matrix_equation_on_one_line_and_bullets_together():
    mdp = sm.load("cyclic")
    assert r"\qquad {}" not in sm.value(mdp).derive("matrix").export("markdown")
    assert "\n- " in mdp.export("markdown").replace("\n\n- ", "")


def test_jupyter_output_of_a_large_object_is_cut_but_keeps_its_verdict():
    document = Document((), (equations(*[parse("x < 1 + y")] * 20_000), Status("bad", ("refuted",))))
    for text in document._repr_mimebundle_().values():
        assert len(text) < 60_000
        assert "and more" in text and "refuted" in text


def test_the_suffix_chooses_the_format_and_mistakes_are_named(tmp_path):
    document = Document(("Title",), ())
    document.save(tmp_path / "a.HTML")
    assert (tmp_path / "a.HTML").read_text("utf-8").startswith("<!DOCTYPE html>")
    with pytest.raises(InputError, match="a.docx: its suffix names no format"):
        document.save(tmp_path / "a.docx")
    with pytest.raises(InputError, match="did you mean latex"):
        document.save(tmp_path / "b.tex", "latx")
    assert [path.name for path in tmp_path.iterdir()] == ["a.HTML"]

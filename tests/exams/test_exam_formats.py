"""Each format of an exam, read back by something other than its writer."""

import json
import re
import shutil
import subprocess
import zipfile
from html import unescape
from xml.dom import minidom

import nbformat
import pytest

import symmdp as sm

TITLE = r"<b>50% & #1</b> \input{x} ]]> $5 {1:SA:=x}"
EXAM = f"""
title: '{TITLE}'
practice: PRACTICE
scheme: {{dropped-discount: 1/2}}
questions:
  - model:
      parameters: {{r: r > 0}}
      terminal: [end]
      transitions: [[s, "<i>~}}", end, 1, 2], [s, wait, t, 1, 0], [t, go, end, 1, r]]
    text: '{TITLE}'
    vary: {{r: [7, 10]}}
    parts:
      - {{ask: V*(s), at: {{gamma: 1/3}}, marks: 2}}
      - {{ask: [V*(t), pi*(s)], at: {{gamma: 1/3}}, marks: 4}}
      - {{ask: V*(s), marks: 3}}
"""


def written(folder, formats, practice=False):
    (folder / "exam.yaml").write_text(EXAM.replace("PRACTICE", str(practice)))
    return sm.exam(folder / "exam.yaml", folder / "out", 2, formats)


@pytest.fixture(scope="module")
def exam(tmp_path_factory):
    return written(tmp_path_factory.mktemp("exam"), "pdf,latex,html,moodle,qti")


def text(node, tag="text"):
    return node.getElementsByTagName(tag)[0].firstChild.data


def rewards(exam):
    return [int(variant.parts[0].at["r"]) for variant in exam.variants]


def test_answers_for_platforms_are_not_among_the_papers(exam):
    assert {path.suffix for path in (exam.folder / "papers").iterdir()} == {".pdf", ".tex", ".html"}
    assert sum("essay questions: 1c." in note for note in exam.notes) == 2


def test_moodle(exam):
    found = minidom.parse(str(exam.folder / "platforms/moodle.xml")).getElementsByTagName("question")
    by_type = {
        kind: [x for x in found if x.getAttribute("type") == kind] for kind in ("numerical", "cloze", "essay")
    }
    assert len(by_type["essay"]) == 2
    for r, number, cloze in zip(rewards(exam), by_type["numerical"], by_type["cloze"], strict=True):
        right, slip = number.getElementsByTagName("answer")[:2]
        assert right.getAttribute("fraction") == "100" and float(text(right)) == pytest.approx(r / 3)
        assert float(text(right, "tolerance")) == pytest.approx(0.0005)
        assert (slip.getAttribute("fraction"), float(text(slip))) == ("50", r)
        html = text(cloze.getElementsByTagName("questiontext")[0])
        value, actions = re.findall(r"\{(\d*):(\w+):(.*?)(?<!\\)\}", html)
        assert value[:2] == ("2", "NUMERICAL") and value[2].startswith(f"={r}:")
        assert [unescape(unescape(x)) for x in actions[2].split("~")] == ["<i>~}", "=wait"]
        assert "<b>" not in html and "<i>" not in html


def test_qti(exam):
    with zipfile.ZipFile(exam.folder / "platforms/qti.zip") as archive:
        (resource,) = minidom.parseString(archive.read("imsmanifest.xml")).getElementsByTagName("resource")
        quiz = minidom.parseString(
            archive.read(resource.getElementsByTagName("file")[0].getAttribute("href"))
        )
    assert resource.getAttribute("type") == "imsqti_xmlv1p2"
    assert quiz.getElementsByTagName("assessment")[0].getAttribute("title") == TITLE
    items = quiz.getElementsByTagName("item")
    kinds = [text(item, "fieldentry").removesuffix("_question") for item in items[::2]]
    assert kinds == ["numerical", "numerical", "multiple_answers", "essay"]
    assert sum(float(x.firstChild.data) for x in quiz.getElementsByTagName("points_per_item")) == 9
    for r, item in zip(rewards(exam), items, strict=False):
        assert float(text(item, "vargte")) <= round(r / 3, 3) <= float(text(item, "varlte")) < r / 3 + 0.001


def test_html_needs_no_network_and_keeps_text_as_text(exam):
    page = (exam.folder / "papers/01.html").read_text("utf-8")
    assert not re.search("<script|<b>|<i>|https?:", page) and TITLE in unescape(page)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs TeX")
def test_latex_compiles(exam, tmp_path):
    command = ["pdflatex", "-halt-on-error", "-interaction=batchmode", exam.folder / "solutions/01.tex"]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True).returncode == 0


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs Poppler")
def test_pdf(exam):
    shown = subprocess.check_output(["pdftotext", exam.folder / "papers/02.pdf", "-"], text=True)
    assert "Variant 2" in shown and r"\input{x}" in shown and "Marking" not in shown


@pytest.mark.parametrize("practice", [False, True])
def test_a_notebook_judges_only_for_practice(tmp_path, practice):
    source = (written(tmp_path, "notebook", practice).folder / "papers/01.ipynb").read_text("utf-8")
    nbformat.validate(nbformat.reads(source, 4))
    names = {}
    for cell in json.loads(source)["cells"]:
        exec(cell["source"] * (cell["cell_type"] == "code"), names)
    shown = str(names["answer"]("1a", "V*(s) = 99"))
    assert "V*(s) = 99" in shown and ("wrong" in shown) == practice and "/3" not in shown
    assert ("transitions" in source) == practice


def pdf_pages(path):
    if not shutil.which("pdftotext"):
        pytest.skip("needs pdftotext")
    return subprocess.check_output(["pdftotext", path, "-"], text=True).split("\f")[:-1]


def test_the_solutions_leave_out_the_students_instructions(exam):
    paper, solutions = (pdf_pages(exam.folder / side / "01.pdf")[0] for side in ("papers", "solutions"))
    assert "Answer every question" in paper and "Answer every question" not in solutions
    assert "Conventions" in solutions


def test_a_part_stays_with_its_room_for_an_answer(tmp_path):
    parts = ", ".join(f"{{ask: V(S{i}), marks: 1, lines: 18}}" for i in range(3))
    (tmp_path / "exam.yaml").write_text(f"questions: [{{model: cyclic, parts: [{parts}]}}]")
    sm.exam(tmp_path / "exam.yaml", tmp_path)
    assert ["Find the value" in page for page in pdf_pages(tmp_path / "papers/01.pdf")[-3:]] == [True] * 3

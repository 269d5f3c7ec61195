"""Run the lectures, and write each as a page and as slides in lectures/build/.

python lectures/build.py [LECTURE.md …]
"""

import sys
from pathlib import Path

import jupytext
from nbclient import execute
from nbconvert import HTMLExporter, SlidesExporter
from traitlets.config import Config

HERE = Path(__file__).resolve().parent
LOOK = {
    "raw_template": (HERE / "template.html.j2").read_text(encoding="utf-8"),
    "exclude_input_prompt": True,
    "exclude_output_prompt": True,
}
KERNEL = Config(KernelManager={"transport_encryption": "auto"})
SHARP_FIGURES = ["--InlineBackend.figure_formats=retina"]


def build(source: Path, folder: Path) -> None:
    """The page has everything. The slides leave out the code, and keep the asides as speaker's notes."""
    lecture = execute(jupytext.read(source), cwd=source.parent, config=KERNEL, extra_arguments=SHARP_FIGURES)
    lecture.metadata.title = lecture.cells[0].source.splitlines()[0].lstrip("# ")
    exporters = {
        ".html": HTMLExporter(**LOOK),
        ".slides.html": SlidesExporter(**LOOK, exclude_input=True, reveal_width="1200", reveal_height="760"),
    }
    folder.mkdir(exist_ok=True)
    for suffix, exporter in exporters.items():
        target = folder / (source.stem + suffix)
        target.write_text(exporter.from_notebook_node(lecture)[0], encoding="utf-8")
        print(target)


if __name__ == "__main__":
    for source in map(Path, sys.argv[1:] or sorted(HERE.glob("[0-9]*.md"))):
        build(source, HERE / "build")

"""What the cells of a notebook paper call. Papers that have been handed out import it by this name."""

from collections.abc import Mapping
from typing import Any

from symmdp.checking import check
from symmdp.checking.lines import read_lines
from symmdp.checking.typed_lists import read_list
from symmdp.display import Display
from symmdp.errors import InputError
from symmdp.formats import from_description
from symmdp.render.document import Document, Item, Items, Paragraph, equations
from symmdp.syntax import GENERAL, Vocabulary


class Sheet:
    """It knows a model's names and, for practice, the model; never an answer."""

    def __init__(self, parts: Mapping[str, Mapping[str, Any]]) -> None:
        self.parts = parts

    def __call__(self, part: str, working: str) -> Display | None:
        about = self.parts[part]
        if not working.strip():
            return None
        if "model" in about:
            mdp = from_description(about["model"]).at(about["at"])
            return check(mdp, working, solving=about.get("solving"), hint=True)
        names: dict[str, Any] = {key: tuple(own) for key, own in about.items() if key != "topic"}
        if "topic" in about:
            return _read_list(about["topic"], working, Vocabulary(**names))
        lines = read_lines(working, Vocabulary(**names) if names else GENERAL, conditions=True)
        items = tuple(
            Item((line.read or f"cannot be read: {line.fault}",), f"{line.number}.") for line in lines
        )
        nothing = Paragraph(("No line has =, ≈ or an inequality, so none is read as mathematics.",))
        return Document(("Read as",), (Items(items) if items else nothing,))


def _read_list(topic: str, text: str, vocabulary: Vocabulary) -> Document:
    try:
        return Document(("Read as",), (equations(*read_list(topic, text, vocabulary)),))
    except InputError as error:
        return Document((), (Paragraph((f"This cannot be read: {error.cause}.",)),))

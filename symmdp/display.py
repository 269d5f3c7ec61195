"""What lets every object show itself: in a terminal, in Jupyter, and as a file."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from os import PathLike

    from symmdp.render.document import Detail, Document
    from symmdp.syntax import Notation


class Display:
    """A mixin for anything that has a `document()`. A dataclass that uses it needs `repr=False`."""

    def document(self) -> Document:
        """What a reader is shown. Classes that lie above `render/` override this."""
        from symmdp.render.subjects import document_of

        return document_of(self)

    def data(self) -> dict[str, Any]:
        """What is exported as JSON. Classes that lie above `render/` override this."""
        from symmdp.render.subjects import data_of

        return data_of(self)

    def export(
        self, format: str = "text", notation: Notation | str | None = None, detail: Detail = "board"
    ) -> str | bytes:
        """This object, written out. The result is bytes for a PDF, and otherwise text.

        Parameters
        ----------
        format
            "text", "markdown", "latex", "latex-fragment", "html", "pdf" or "json".
        notation
            The notation of a course, in place of the model's own.
        detail
            "board" leaves substeps folded, "full" unfolds them all, and a list unfolds the steps so numbered.
        """
        from symmdp.render.export import export

        return export(self, format, notation, detail)

    def save(
        self,
        path: str | PathLike[str],
        format: str | None = None,
        notation: Notation | str | None = None,
        detail: Detail = "board",
    ) -> None:
        """Write `export` to a file. Without a `format`, the suffix of `path` decides."""
        from symmdp.render.export import save

        save(self, path, format, notation, detail)

    def __repr__(self) -> str:
        from symmdp.render.text import for_terminal

        return for_terminal(str(self.export()).rstrip("\n"), getattr(sys.stdout, "encoding", None))

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        from symmdp.render.export import notebook_bundle

        return notebook_bundle(self.document())

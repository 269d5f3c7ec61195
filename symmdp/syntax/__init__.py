"""Mathematics as written: the Term tree, one grammar in, and text, LaTeX and Typst out."""

from symmdp.syntax.codec import from_json, to_json
from symmdp.syntax.layout import to_lines
from symmdp.syntax.notation import DEFAULT, Notation, notation
from symmdp.syntax.parsing import TwoReadings, parse, parse_quantity
from symmdp.syntax.printing import to_latex, to_source, to_text, to_typst
from symmdp.syntax.symbols import escape_latex, latex_words, typst_string
from symmdp.syntax.vocabulary import GENERAL, Vocabulary, canonical

__all__ = [
    "DEFAULT",
    "GENERAL",
    "Notation",
    "TwoReadings",
    "Vocabulary",
    "canonical",
    "escape_latex",
    "from_json",
    "latex_words",
    "notation",
    "parse",
    "parse_quantity",
    "to_json",
    "to_latex",
    "to_lines",
    "to_source",
    "to_text",
    "to_typst",
    "typst_string",
]

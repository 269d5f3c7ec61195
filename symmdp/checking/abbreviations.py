"""A student's own names, as in "let x = V(S0)"."""

import re
from collections.abc import Collection
from dataclasses import replace
from itertools import islice

from symmdp.errors import LimitError
from symmdp.syntax import Vocabulary, canonical, parse
from symmdp.syntax.brackets import outside_brackets
from symmdp.syntax.parsing import MAX_LENGTH, shallow
from symmdp.syntax.term import Apply, Sym, Term, equation, substitute, subterms

NAME = re.compile(r"[^\W\d_]+[0-9]*(?:_(?:\{\w+\}|\w+))?'*")


class Abbreviations:
    """`spare` symbols mean something until the student takes them over, as P does."""

    def __init__(self, vocabulary: Vocabulary, spare: Collection[str]) -> None:
        self.vocabulary, self.taken = vocabulary, set(vocabulary.symbols) - set(spare)
        self.spare = spare
        self.meanings: dict[Term, Term] = {}

    def define(self, text: str) -> list[Apply]:
        """Keeps the new names in "x = V(S0), y = V(S2)". Returns the definitions if that is all it says."""
        cuts = [found.span() for found in re.finditer(r"[,;] (?:and )?| and ", outside_brackets(text))]
        starts, ends = [0, *(end for _, end in cuts)], [*(start for start, _ in cuts), len(text)]
        defined = []
        for start, end in zip(starts, ends, strict=True):
            first, *others = (side.strip() for side in re.split(r":?=(?![^{]*\})", text[start:end]))
            if not others:
                return []
            spelling, meant = (first, others[0]) if self.is_free(first) else (others[0], first)
            if not self.is_free(spelling) or (spelling in self.spare and meant.isdigit()):
                return []
            name, meaning = Sym(canonical(spelling)), parse(meant, self.vocabulary)
            self.meanings[name] = self.written_out(meaning)
            self.vocabulary = replace(self.vocabulary, symbols=(*self.vocabulary.symbols, name.name))
            defined += [equation(name, meaning)] * (len(others) == 1)
        return defined if len(defined) == len(starts) else []

    def is_free(self, text: str) -> bool:
        indexed = self.vocabulary.general and re.search(r"_(\w|\{\w\})$", text)  # G_t is one of a family
        return bool(NAME.fullmatch(text)) and not indexed and canonical(text) not in self.taken

    def written_out(self, x: Term) -> Term:
        if not self.meanings:
            return x
        x = substitute(x, self.meanings)
        if next(islice(subterms(x), MAX_LENGTH, None), None):
            raise LimitError(f"written out in full, this is past the limit of {MAX_LENGTH:,} terms")
        return shallow(x)

"""PDFs that share pages. Each run of pages is typeset once, and then bound into any number of files."""

from collections.abc import Iterable
from io import BytesIO

from pikepdf import Dictionary, Name, Pdf, String

FOOT = b"BT /Foot 10 Tf 62.4 34 Td %s Tj ET"  # at the left margin, in points


def bound(runs: Iterable[bytes], foot: str) -> bytes:
    """The pages in one file, each with its number after the ASCII `foot`. Equal pages give equal bytes."""
    book, file = Pdf.new(), BytesIO()
    sources = [Pdf.open(BytesIO(run)) for run in runs]
    for source in sources:
        book.pages.extend(source.pages)
    font = book.make_indirect(Dictionary(Type=Name.Font, Subtype=Name.Type1, BaseFont=Name("/Times-Roman")))
    for number, page in enumerate(book.pages, 1):
        page.add_resource(font, Name.Font, Name.Foot)
        line = String(f"{foot}, page {number} of {len(book.pages)}")
        page.contents_add(b"q " + FOOT % line.unparse() + b" Q\n", prepend=True)
    book.save(file, min_version=sources[0].pdf_version, deterministic_id=True)
    return file.getvalue()

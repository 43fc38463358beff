"""Audacity's label track (File > Import > Labels): start, end and text, between tabs."""

from earmark.writers.document import Document


def render(document: Document) -> str:
    return "".join(f"{start:.6f}\t{end:.6f}\t{line.attributed}\n" for start, end, line in document.timed())

"""Plain text: one line for each quote, as `[1:12] Name: text`."""

from earmark.writers.document import Document


def render(document: Document) -> str:
    rows = [f"{document.title}: {document.facts}", ""] if document.facts else []
    for line in document.lines:
        time = document.clock(line)
        rows.append(f"[{time}] {line.attributed}" if time else line.attributed)
        if line.reason:
            rows.append(f"    why: {line.reason}")
    return "".join(f"{row}\n" for row in rows)

"""earmark's own JSON, laid out for editing: a line for each key, each pick and each utterance."""

import json
import re
from typing import Any

from earmark.writers.document import Document

# JSON lets these stand unescaped, but a terminal would act on them.
_CONTROLS = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def render(document: Document) -> str:
    return escaped(_laid_out(document.content.to_dict(), ""), _CONTROLS) + "\n"


def escaped(encoded: str, characters: re.Pattern[str]) -> str:
    """The same JSON, with `characters` as \\u escapes."""
    return characters.sub(lambda match: f"\\u{ord(match[0]):04x}", encoded)


def _laid_out(value: Any, indent: str) -> str:
    inner = indent + "  "
    if isinstance(value, dict):
        rows = [f"{inner}{json.dumps(key)}: {_laid_out(item, inner)}" for key, item in value.items()]
        return "{\n" + ",\n".join(rows) + f"\n{indent}}}"
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return "[\n" + ",\n".join(inner + json.dumps(item, ensure_ascii=False) for item in value) + f"\n{indent}]"
    return json.dumps(value, ensure_ascii=False)

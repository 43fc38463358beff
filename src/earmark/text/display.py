"""Users' text and times, made fit to show."""

import re

# Terminal escape sequences, control characters, direction overrides, and what UTF-8 or XML cannot hold.
_ESCAPES = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]{0,2000}(?:\x07|\x1b\\)")
_CONTROLS = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def one_line(text: str) -> str:
    """`text` on one line, with nothing in it that a terminal or XML parser would act on."""
    return " ".join(_CONTROLS.sub("", _ESCAPES.sub("", text)).split())


def clock(seconds: float) -> str:
    """1:12, or 1:01:12 from an hour on."""
    minutes, second = divmod(int(seconds), 60)
    hour, minute = divmod(minutes, 60)
    return f"{hour}:{minute:02}:{second:02}" if hour else f"{minute}:{second:02}"

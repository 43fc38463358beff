"""Speak examples/meeting-transcript.vtt into examples/meeting.opus, and write the true times back into it.

python scripts/make_example.py VOICES     (synthesis.py says what to install)
"""

import re
import sys
from pathlib import Path

from synthesis import save_opus, speak

EXAMPLES = Path(__file__).parent.parent / "examples"
VOICES = {"Maya": "en_US-ljspeech-medium", "Tom": "en_US-john-medium", "Alice": "en_GB-cori-high"}
CUE = re.compile(r"^\S+ --> \S+\n<v (\w+)>(.+)$", re.MULTILINE)
PAUSE_IN_TURN, PAUSE_BETWEEN_TURNS = 0.55, 0.8


def clock(seconds: float) -> str:
    minutes, milliseconds = divmod(round(seconds * 1000), 60_000)
    return f"00:{minutes:02d}:{milliseconds / 1000:06.3f}"


def main(voices: Path) -> None:
    transcript = EXAMPLES / "meeting-transcript.vtt"
    script = transcript.read_text(encoding="utf-8")
    lines, previous = [], None
    for speaker, text in CUE.findall(script):
        lines.append((VOICES[speaker], text, PAUSE_IN_TURN if speaker == previous else PAUSE_BETWEEN_TURNS))
        previous = speaker
    sound, spans = speak(lines, voices)
    save_opus(sound, EXAMPLES / "meeting.opus", 24_000, "An invented meeting, spoken by synthetic voices.")
    times = (f"{clock(start)} --> {clock(end)}" for start, end in spans)
    transcript.write_text(CUE.sub(lambda cue: f"{next(times)}\n<v {cue[1]}>{cue[2]}", script), encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))

"""Speech from text by Piper, for the example and the benchmarks.

Piper is under the GPL and is no dependency of earmark, so give these scripts an environment of their own:

    python -m venv .venv-piper && .venv-piper/bin/pip install piper-tts av huggingface-hub
    .venv-piper/bin/hf download rhasspy/piper-voices --local-dir VOICES \
        --include '*/en_US-john-medium.*' --include '*/en_US-ljspeech-medium.*' --include '*/en_GB-cori-high.*'
"""

import json
import os
from collections.abc import Iterable
from pathlib import Path

import av
import numpy as np

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

RATE = 22050  # of all three voices
AUDIBLE = 0.02


def load_voice(path: Path):
    """On one thread: more of them mostly wait for each other."""
    import onnxruntime
    from piper import PiperConfig, PiperVoice

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    config = PiperConfig.from_dict(json.loads(Path(f"{path}.json").read_text(encoding="utf-8")))
    return PiperVoice(session=onnxruntime.InferenceSession(path, options), config=config)


def speak(lines: Iterable[tuple[str, str, float]], folder: Path) -> tuple[np.ndarray, list[tuple[float, float]]]:
    """Speak each (voice, text, pause before it). Returns the sound, and when each line starts and ends."""
    voices, parts, spans, samples = {}, [], [], 0
    for name, text, pause in lines:
        if name not in voices:
            voices[name] = load_voice(next(folder.rglob(f"{name}.onnx")))
        sound = np.concatenate([chunk.audio_float_array for chunk in voices[name].synthesize(text)])
        loud = np.flatnonzero(np.abs(sound) > AUDIBLE)
        sound = 0.7 * sound[max(loud[0] - RATE // 50, 0) : loud[-1] + RATE // 20]
        parts += [np.zeros(round(pause * RATE), np.float32), sound]
        samples += len(parts[-2]) + len(sound)
        spans.append(((samples - len(sound)) / RATE, samples / RATE))
    return np.concatenate([*parts, np.zeros(RATE // 2, np.float32)]), spans


def save_opus(sound: np.ndarray, path: Path, bit_rate: int, comment: str) -> None:
    with av.open(path, "w") as container:
        container.metadata["comment"] = comment
        stream = container.add_stream("libopus", rate=24000, layout="mono")
        stream.bit_rate = bit_rate
        frame = av.AudioFrame.from_ndarray(sound.astype(np.float32)[None], format="flt", layout="mono")
        frame.sample_rate, frame.pts = RATE, 0
        container.mux(stream.encode(frame))
        container.mux(stream.encode(None))

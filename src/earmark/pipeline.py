"""`read` and `summarize`: the only code that knows the order from a file to a summary."""

import logging
import os
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict, Unpack

import numpy as np
from msgspec.structs import replace

from earmark import files, readers
from earmark.errors import InputError, OptionError
from earmark.files import StrPath
from earmark.methods.base import Choice
from earmark.plan import Plan
from earmark.profiles import Profile, Value
from earmark.summary import Pick, Summary
from earmark.text import language as languages
from earmark.text.analysis import Analysis
from earmark.text.tidy import tidy
from earmark.transcript import Transcript

if TYPE_CHECKING:
    from earmark.recognition import Settings

log = logging.getLogger(__name__)

STANDARD_INPUT = "-"


class ReadOptions(TypedDict, total=False):
    """How to read a file; docs/usage.md explains each under its flag."""

    language: str | None
    rename_speakers: Mapping[str, str] | None
    # For a transcript
    encoding: str | None
    input_format: str | None
    recording: str | None
    time_unit: str | None
    media: StrPath | None
    # For a recording
    asr_model: str
    device: str
    vocabulary: str | None
    split_channels: bool
    cache: bool


def read(source: StrPath, **options: Unpack[ReadOptions]) -> Transcript:
    """The transcript of a recording, or a transcript file of any known format, cut into utterances.

    `source` is a path, or "-" for standard input. Raises an EarmarkError whose message says what to do.
    """
    return _read(source, options)


def summarize(
    source: Transcript | StrPath,
    *,
    ratio: float | str | None = None,
    words: int | None = None,
    sentences: int | None = None,
    duration: float | str | None = None,
    method: str | None = None,
    settings: Mapping[str, Value] | None = None,
    profile: Profile | StrPath | None = None,
    seed: int = 0,
    query: str | None = None,
    companion: StrPath | None = None,
    speakers: Iterable[str] | str = (),
    exclude_speakers: Iterable[str] | str = (),
    compact: float | None = None,
    verbatim: bool = False,
    draft_model: str | None = None,
    **options: Unpack[ReadOptions],
) -> Summary:
    """The most important utterances of a transcript, or of the file at a path, in spoken order.

    Give at most one of `ratio`, `words`, `sentences` and `duration`; with none, the summary is 10% but at least
    three utterances. Each argument is the command's flag of that name (`settings` is --set), and `options` are
    those of `read`. Raises an EarmarkError whose message says what to do.
    """
    plan = Plan.of(
        ratio=ratio,
        words=words,
        sentences=sentences,
        duration=duration,
        method=method,
        settings=settings,
        profile=profile,
        seed=seed,
        query=query,
        companion=companion,
        speakers=speakers,
        exclude_speakers=exclude_speakers,
        compact=compact,
        verbatim=verbatim,
    )
    return carry_out(plan, source, options, draft_model)


def carry_out(
    plan: Plan, source: Transcript | StrPath, options: ReadOptions, draft_model: str | None = None
) -> Summary:
    """Summarize one input by a plan that has been checked already."""
    if isinstance(source, Transcript):
        transcript = _finished(source, options)
    elif is_recording(source, options):
        plan.check_recording(str(source), options.get("split_channels", False))
        if draft_model is not None:
            return _summary(plan, *_listen_twice(plan, source, options, draft_model))
        transcript = _read(source, options, suggest_draft=True)
    else:
        transcript = _read(source, options)
    analysis = Analysis(transcript)
    return _summary(plan, analysis, plan.choose(analysis))


def is_recording(source: StrPath, options: ReadOptions) -> bool:
    """By content. Standard input and pipes can be read only once, and hold transcripts."""
    if options.get("input_format") or options.get("encoding") or not os.path.isfile(source):
        return False
    return readers.is_recording(files.read_head(source))


def _read(source: StrPath, options: ReadOptions, suggest_draft: bool = False) -> Transcript:
    name = os.fspath(source)
    if is_recording(source, options):
        from earmark import recognition

        if options.get("media"):
            raise OptionError(f"{name}: is a recording itself; --media ties a recording to a transcript")
        transcript = recognition.recognise(Path(source), _listening(options), suggest_draft=suggest_draft)
        return _finished(replace(transcript, source=name, media=os.path.abspath(source)), options)

    if name == STANDARD_INPUT:
        name, data, beside = "standard input", files.read_stream(sys.stdin.buffer, "standard input"), None
    else:
        data, beside = files.read_bytes(source), readers.recording_beside(Path(source))
    if not (options.get("input_format") or options.get("encoding")) and readers.is_recording(data[: files.HEAD_BYTES]):
        raise InputError(f"{name}: not text, and a recording cannot come through a pipe; save it and give its path")
    transcript = readers.read_transcript(
        data,
        name,
        language=_language(options),
        encoding=options.get("encoding"),
        input_format=options.get("input_format"),
        recording=options.get("recording"),
        time_unit=options.get("time_unit"),
    )
    return _finished(replace(transcript, source=name, media=beside and os.path.abspath(beside)), options)


def _language(options: ReadOptions) -> str | None:
    given = options.get("language")
    return languages.code_of(given) if given and given != "auto" else None


def _listening(options: ReadOptions) -> "Settings":
    from earmark.recognition import Settings

    return Settings(
        model=options.get("asr_model") or Settings.model,
        language=_language(options) and options["language"],  # as given: zh-TW asks for Traditional characters
        device=options.get("device") or Settings.device,
        vocabulary=options.get("vocabulary"),
        split_channels=options.get("split_channels", False),
        cache=options.get("cache", True),
    )


def _finished(transcript: Transcript, options: ReadOptions) -> Transcript:
    """The transcript with its language, its recording and its speakers' names settled."""
    for unknown in options.keys() - ReadOptions.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {unknown!r}")
    name = transcript.source or "the transcript"
    if not any(utterance.text.strip() for utterance in transcript.utterances):
        raise InputError(f"{name}: holds no speech; give a recording or a transcript with words in it")
    language = _language(options) or transcript.language or languages.detect(u.text for u in transcript.utterances)
    transcript = replace(transcript, language=language)
    if media := options.get("media"):
        if not os.path.isfile(media):
            raise InputError(f"{media}: no such file; give --media the path of the recording")
        transcript = replace(transcript, media=os.path.abspath(media))
    names = options.get("rename_speakers") or {}
    for label in names.keys() - set(transcript.speakers):
        log.warning("%s: no speaker %r to rename; it has %s", name, label, ", ".join(transcript.speakers) or "none")
    return _renamed(transcript, names)


def _renamed(transcript: Transcript, names: Mapping[str, str]) -> Transcript:
    utterances = (
        replace(u, speaker=names.get(u.speaker, u.speaker)) if u.speaker else u for u in transcript.utterances
    )
    return replace(transcript, utterances=tuple(utterances))


def _listen_twice(plan: Plan, source: StrPath, options: ReadOptions, draft_model: str) -> tuple[Analysis, Choice]:
    """Choose on a cheap draft, then hear the picks properly. Their lengths change, so the budget is settled again."""
    from earmark import recognition

    settings = _listening(options)
    settings.key()  # a wrong model name is refused now, not after the draft
    heard = _read(source, options | {"asr_model": draft_model, "rename_speakers": None})  # labels name the channels
    heard = replace(heard, utterances=tuple(replace(u, draft=True) for u in heard.utterances))
    analysis = Analysis(_finished(heard, options))
    choice = plan.choose(analysis)
    picks = list(choice.picks)
    for may_add in (True, False):
        if unheard := [i for i in picks if heard.utterances[i].draft]:
            heard = recognition.rehear(heard, unheard, settings)
            analysis = Analysis(_renamed(heard, options.get("rename_speakers") or {}))
            picks = plan.refit(analysis, picks, choice.scores, may_add)
    return analysis, Choice(picks, choice.scores, choice.notes, choice.reasons)


def _summary(plan: Plan, analysis: Analysis, choice: Choice) -> Summary:
    for note in choice.notes:
        log.warning("%s", note)
    transcript, scores = analysis.transcript, np.round(choice.scores, 6).tolist()
    picked = [transcript.utterances[i] for i in choice.picks]
    wordings = [u.text if plan.verbatim else tidy(u.text, analysis.language) for u in picked]
    if plan.compact is not None:
        from earmark.methods.compaction import compact

        profile = plan.profile if plan.method == "linguistic" else None
        wordings = compact(wordings, choice.picks, analysis, plan.compact, profile=profile, companion=plan.companion)
    picks = tuple(
        Pick(i, u.text, u.speaker, u.start, u.end, scores[i], None if wording == u.text else wording, reason, u.draft)
        for i, u, wording, reason in zip(choice.picks, picked, wordings, plan.reasons(choice), strict=True)
    )
    return Summary(
        source=transcript.source,
        language=analysis.language,
        method=plan.method,
        signature=plan.signature(),
        picks=picks,
        media=transcript.media,
        duration=transcript.duration,
        word_count=int(analysis.lengths.sum()),
        query=plan.query,
        verbatim=plan.verbatim,
        notes=choice.notes,
        scores=tuple(scores),
        transcript=transcript,
    )

"""`earmark summarize`."""

from pathlib import Path
from typing import Any

import click

from earmark.cli import options
from earmark.cli.outputs import Outputs, output_options


@click.command()
@click.argument("source", metavar="INPUT")
@options.length_options
@output_options
@options.choice_options
@options.media_option
@options.draft_option
@options.read_options
def summarize(source: str, outputs: Outputs, draft_model: str | None, **arguments: Any) -> None:
    """Summarize a recording or a transcript.

    INPUT is any audio or video, a transcript in any known format, or - for a transcript on standard input.

    \b
    Examples:
      earmark summarize talk.mp3
      earmark summarize meeting.vtt --words 200 --explain
      earmark summarize interview.docx --exclude-speaker Interviewer -o quotes.csv
      earmark summarize hearing.srt --query "budget"
      earmark summarize lecture.mp4 --duration 5m -o notes.html -o reel.mp4
    """
    from earmark import pipeline
    from earmark.plan import Plan

    reading = options.take_read_options(arguments)
    plan = Plan.of(**arguments)
    inputs = [source, arguments["profile"], arguments["companion"]]
    if pipeline.is_recording(source, reading):
        outputs.check(inputs, media=Path(source), has_times=True)
        summary = pipeline.carry_out(plan, source, reading, draft_model)
    else:
        transcript = pipeline.read(source, **reading)
        outputs.check([*inputs, transcript.media], media=transcript.media, has_times=transcript.duration is not None)
        summary = pipeline.carry_out(plan, transcript, {})
    outputs.emit(summary)

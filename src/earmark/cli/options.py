"""Options that several commands share. Each reaches the command under the name of the library's argument."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, TypeVar, cast

import click

from earmark import methods, readers
from earmark.errors import OptionError

if TYPE_CHECKING:
    from earmark.pipeline import ReadOptions

Command = TypeVar("Command", bound=Callable[..., Any])


def parse_pairs(pairs: Iterable[str], flag: str = "--set") -> dict[str, str]:
    """NAME=VALUE arguments as a dict."""
    parsed = {}
    for pair in pairs:
        name, _, value = (part.strip() for part in pair.partition("="))
        if not name or not value:
            raise OptionError(f"{flag} {pair}: give it as NAME=VALUE")
        parsed[name] = value
    return parsed


def take_read_options(arguments: dict[str, Any]) -> "ReadOptions":
    """Remove from a command's arguments those of `read_options`."""
    from earmark.pipeline import ReadOptions

    return cast(ReadOptions, {name: arguments.pop(name) for name in ReadOptions.__annotations__ if name in arguments})


def _pairs(context: click.Context, option: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    return parse_pairs(pairs, option.opts[0])


def _together(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


length_options = _together(
    click.option("--ratio", metavar="SHARE", help="Length as a share of the words: 0.1 or 10%.  [default: 10%]"),
    click.option("--words", type=int, metavar="N", help="Length in words; in Chinese, characters."),
    click.option("--sentences", type=int, metavar="N", help="Length in sentences."),
    click.option("--duration", metavar="TIME", help="Length in time: 90s, 5m, 1h30m."),
)

choice_options = _together(
    click.option("--query", metavar="TEXT", help="Only what was said on this subject."),
    click.option("--speaker", "speakers", metavar="NAME", multiple=True, help="Only this speaker. Repeatable."),
    click.option(
        "--exclude-speaker", "exclude_speakers", metavar="NAME", multiple=True, help="Leave one out. Repeatable."
    ),
    click.option("--companion", metavar="FILE", help="The paper, slides or agenda that go with the speech."),
    click.option("--verbatim", is_flag=True, help="Keep fillers and stutters."),
    click.option("--compact", type=float, metavar="RATIO", help="Shorten each pick to this share of its words."),
    click.option("--method", metavar="NAME", help=f"See `earmark methods`.  [default: {methods.DEFAULT}]"),
    click.option(
        "--set",
        "settings",
        metavar="NAME=VALUE",
        multiple=True,
        callback=_pairs,
        help="A parameter of the method. Repeatable.",
    ),
    click.option("--profile", metavar="FILE", help="What `earmark train` has learned."),
    click.option("--seed", type=int, default=0, metavar="N", help="For methods with a random start."),
)

draft_option = click.option(
    "--draft-model",
    metavar="MODEL",
    help="Recognise with this cheap model (tiny), and only the picks with --asr-model.",
)

read_options = _together(
    click.option("--language", metavar="CODE", help="Such as en or zh.  [default: detected]"),
    click.option(
        "--rename-speaker",
        "rename_speakers",
        metavar="LABEL=NAME",
        multiple=True,
        callback=_pairs,
        help="Give a label a name. Repeatable.",
    ),
    click.option(
        "--asr-model",
        metavar="MODEL",
        default="small",
        show_default=True,
        help="A Whisper size, a Hugging Face id or a folder.",
    ),
    click.option("--device", metavar="NAME", default="auto", show_default=True, help="auto, cpu or cuda."),
    click.option("--vocabulary", metavar="TEXT", help="Names and jargon for the recogniser, with commas between."),
    click.option("--split-channels", is_flag=True, help="Each channel of the recording is one speaker."),
    click.option("--no-cache", "cache", flag_value=False, default=True, help="Keep nothing of what was said."),
    click.option("--input-format", metavar="NAME", help=f"Overrule the detected format: {', '.join(readers.FORMATS)}."),
    click.option("--encoding", metavar="NAME", help="Overrule the detected encoding of a transcript."),
    click.option("--recording", metavar="NAME", help="Which one, in a transcript file that holds several."),
    click.option("--time-unit", type=click.Choice(["s", "ms"]), help="Overrule the unit of a table's times."),
)

media_option = click.option("--media", metavar="FILE", help="A transcript's recording.  [default: the one beside it]")

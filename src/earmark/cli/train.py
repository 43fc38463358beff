"""`earmark train`."""

from typing import Any

import click

from earmark import files
from earmark.cli import console
from earmark.cli.evaluate import files_of, jobs_option
from earmark.cli.options import length_options, parse_pairs


@click.command()
@click.argument("corpus", metavar="CORPUS...", nargs=-1, required=True)
@click.option("--method", metavar="NAME", required=True, help="See `earmark methods`.")
@click.option("-o", "--output", metavar="PROFILE", required=True, help="The file that --profile will load.")
@length_options
@click.option("--set", "pairs", metavar="NAME=VALUE", multiple=True, help="Hold a parameter fixed. Repeatable.")
@click.option("--metric", metavar="NAME", help="What parameters are tuned for.  [default: agreement, else ROUGE-2]")
@click.option("--background", metavar="FILE", multiple=True, help="Text or an ARPA model, for linguistic. Repeatable.")
@click.option("--seed", type=int, default=0, metavar="N", help="For methods with a random start.")
@jobs_option
def train(corpus: tuple[str, ...], output: str, pairs: tuple[str, ...], **options: Any) -> None:
    """Fit a method to labelled data: its parameters, language models or ranker.

    A CORPUS is as for `earmark evaluate`. Measure the result on other documents than these.

    \b
    Examples:
      earmark train train.jsonl --method sognmf -o tuned.json
      earmark train minutes/ --method linguistic -o team.npz
      earmark summarize meeting.vtt --profile team.npz
    """
    from earmark.experiments import training

    files.check_output(output, [*files_of(corpus), *options["background"]])
    training.train(corpus, settings=parse_pairs(pairs), **options).save(output)
    console.tell(f"wrote {output}; use it with --profile")

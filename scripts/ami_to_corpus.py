"""Turn AMI's manual annotations into earmark's corpus format.

Download and unpack ami_public_manual_1.6.2.zip (AMI Meeting Corpus, Carletta et al. 2005, CC BY 4.0), then:

    python scripts/ami_to_corpus.py UNPACKED_FOLDER corpora/ami

This writes train.jsonl.gz and eval.jsonl.gz. An utterance is a dialogue act, and `eval` is the published development
split. The published test split, and meetings that lack an extract or an abstract, are left out.
"""

import argparse
import gzip
import json
import re
import sys
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

from defusedxml.ElementTree import parse

from earmark import files

NITE = "{http://nite.sourceforge.net/}"
EVAL = ("ES2003", "ES2011", "IS1008", "TS3004", "TS3006")
TEST = ("ES2004", "ES2014", "IS1009", "TS3003", "TS3007")
NOTHING = re.compile(r"\W*(N/?A)?\W*", re.IGNORECASE)  # how annotators left a heading empty


class Layer:
    """The elements of one kind of annotation, which others point to singly or as a range."""

    def __init__(self, paths: list[Path]) -> None:
        self.elements = [element for path in paths for element in parse(path).getroot()]
        self.places = {element.get(f"{NITE}id"): place for place, element in enumerate(self.elements)}

    def children_of(self, parent: Element) -> list[Element]:
        found = []
        for child in parent.iter(f"{NITE}child"):
            ends = re.findall(r"id\((.*?)\)", child.attrib["href"])
            found += self.elements[self.places[ends[0]] : self.places[ends[-1]] + 1]
        return found


def utterance_of(act: Element, layer: Layer) -> dict | None:
    """Punctuation joins the word before it, and T_V_ becomes TV. Laughs, gaps and other marks are dropped."""
    words: list[list] = []
    for element in layer.children_of(act):
        if element.tag != "w" or not element.text:
            continue
        if element.get("punc") != "true":
            times = [element.get("starttime"), element.get("endtime")]
            words.append([element.text.replace("_", ""), *(time and float(time) for time in times), None])
        elif words:
            words[-1][0] += element.text
    if not words:
        return None
    times = [time for word in words for time in word[1:3] if time is not None]
    return {
        "text": " ".join(word[0] for word in words),
        "speaker": act.attrib[f"{NITE}id"].split(".")[1],
        "start": min(times, default=None),
        "end": max(times, default=None),
        "words": words,
    }


def convert(folder: Path, meeting: str) -> dict:
    words = Layer(sorted(folder.glob(f"words/{meeting}.*.words.xml")))
    acts = Layer(sorted(folder.glob(f"dialogueActs/{meeting}.*.dialog-act.xml")))
    spoken = [(act, utterance) for act in acts.elements if (utterance := utterance_of(act, words))]
    spoken.sort(key=lambda pair: (pair[1]["start"] or 0, pair[1]["end"] or 0))
    picked = set(acts.children_of(parse(folder / "extractive" / f"{meeting}.extsumm.xml").getroot()))
    sentences = parse(folder / "abstractive" / f"{meeting}.abssumm.xml").iter("sentence")
    lines = (" ".join((sentence.text or "").split()) for sentence in sentences)
    return {
        "id": meeting,
        "language": "en",
        "transcript": "manual",
        "utterances": [utterance for _, utterance in spoken],
        "extracts": [[index for index, (act, _) in enumerate(spoken) if act in picked]],
        "abstracts": ["\n".join(line for line in lines if not NOTHING.fullmatch(line))],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("annotations", type=Path, help="the folder that holds words/, dialogueActs/ and the rest")
    parser.add_argument("output", type=Path)
    options = parser.parse_args()
    folder, splits = options.annotations, {"train": [], "eval": []}
    for meeting in sorted(path.name.split(".")[0] for path in folder.glob("extractive/*.extsumm.xml")):
        if meeting.startswith(TEST) or not (folder / "abstractive" / f"{meeting}.abssumm.xml").exists():
            continue
        try:
            splits["eval" if meeting.startswith(EVAL) else "train"].append(json.dumps(convert(folder, meeting)) + "\n")
        except (KeyError, ParseError) as error:
            sys.exit(f"{folder}: the annotations of {meeting} are incomplete ({error}); unpack the download again")
    if not any(splits.values()):
        sys.exit(f"{folder}: no meeting has files in both extractive/ and abstractive/; give the unpacked download")
    options.output.mkdir(parents=True, exist_ok=True)
    for split, lines in splits.items():
        if lines:
            path = options.output / f"{split}.jsonl.gz"
            files.write(path, gzip.compress("".join(lines).encode(), mtime=0))
            print(f"{path}: {len(lines)} meetings")


if __name__ == "__main__":
    main()

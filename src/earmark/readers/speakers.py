"""Who speaks: `Name:` judged across the whole file, marks of a new turn, and names carried forward."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from earmark.text.cues import Cue
from earmark.text.words import count_words, has_unspaced, join_words
from earmark.transcript import Word

_LABEL = re.compile(
    r"[\[【](?P<bracketed>[^\[\]【】]{1,60})[\]】] ?(?P<colon>[:：])? ?"
    r"|\((?P<numbered>speaker [\w?]{1,3})\) ?"
    r"|(?P<plain>(?:[^:：()（）]|[(（][^()（）]{0,60}[)）]){1,80}?) ?(?:：|:(?= |$|[^\W\d]))\s?"
)
_TURN_MARK = re.compile(r"(?:>>+ ?|[-–—‐](?: |(?=[^\W\d]|[\[(¿¡])))")
_CHEVRONS = re.compile(r" (?=>>+ )")
_NUMBERED = re.compile(
    r"(?:speaker|spk|sprecher|locuteur|hablante|[说說]话人|[发發]言[人者]|[讲講][话話]人|話者)[ _-]?\w{1,3}", re.I
)
_ASIDE = re.compile(r"[(（\[][^()（）\[\]]*[)）\]]| [-–|/@] .*")
_PARTICLES = frozenset("al bin da de del della den der di do dos du e el la le of ten ter van von y zu & and".split())
_NOT_NAMES = frozenset(
    """action actions again agenda also and answer attendees background but caution chapter conclusion context date
    day decision decisions description disclaimer duration edit error example fact figure finally first fourth goal
    hint http https idea important info item keywords language lastly length lesson link listen location look meeting
    nb next no note notes now number okay option p.s. part participants phase plus point problem ps question reason
    remember reminder result results rule second section see slide so solution source speakers status step subject
    summary third three time tip title todo topic transcript two one update url warning website well yes""".split()
)
_CHINESE_NOT_NAME = re.compile(
    "[说說是问問道的了吗嗎们們]$|^(?:第.|[我你他她这這那]|注意|比如|例如|首先|其次|最[后後]|另外|所以|[总總][结結之]|[结結][论論果]|"
    "[问問][题題]$|原因|重[点點]|[时時][间間]|日期|地[点點]|[主标標][题題]|[备備][注註]|[关關][键鍵]|[参參][会會]|[会會][议議](?!室))"
)
_SENTENCE_END = re.compile(r"[.?!…。？！\])♪-][\"'”’」]?$")


class _Line(NamedTuple):
    cue: int
    text: str
    marked: bool  # by ">>" or a dash
    label: str | None
    speech: str  # what is left if the label is a name


def split_label(line: str) -> tuple[str | None, str]:
    """What may be a name at the start of a line, and the rest."""
    match = _LABEL.match(line) if line.startswith(("[", "【", "(")) or ":" in line or "：" in line else None
    if match is None:
        return None, line
    label = (match["bracketed"] or match["numbered"] or match["plain"]).strip()
    if match["bracketed"] and not match["colon"]:
        from earmark.readers.markup import strip_sounds

        if match.end() == len(line) or not strip_sounds(f"{match[0]} x").startswith(line[0]) or not is_name(label):
            return None, line
    return label, line[match.end() :]


def is_name(label: str) -> bool:
    """Whether a label looks like a name on its own: "Okafor, Ada (Sales)" does, "One more thing" does not."""
    if _NUMBERED.fullmatch(label) or re.fullmatch(r"\+?\d[\d *()-]*|\S+@\S+", label):
        return True
    name = _ASIDE.sub("", label).strip()
    words = name.replace(",", " ").split()
    if not 0 < len(words) <= 5 or re.search(r"[?!\"“”，。？！；;]|[^\W\d]{5}\. ", name):
        return False
    if has_unspaced(name):
        return count_words(name) <= 8 and not _CHINESE_NOT_NAME.search(name)
    if words[0].lower() in _NOT_NAMES and (len(words) == 1 or words[1].isdigit() or words[1].lower() in _NOT_NAMES):
        return False
    if name.isupper() and len(words) > 2 and words[0].lower() in _NOT_NAMES:
        return False
    return words[-1] not in _PARTICLES and all(w in _PARTICLES or not w[0].islower() or not w.islower() for w in words)


def with_speakers(cues: Sequence[Cue]) -> list[Cue]:
    """Cues whose text may hold several lines, cut where the speaker changes and with `Name:` moved into `speaker`."""
    lines = [line for index, cue in enumerate(cues) for line in _lines(index, cue)]
    names = set() if any(cue.speaker for cue in cues) else _names(lines)
    return [
        part for index, group in groupby(lines, lambda line: line.cue) for part in _parts(cues[index], group, names)
    ]


def _lines(index: int, cue: Cue) -> Iterator[_Line]:
    for text in _CHEVRONS.sub("\n", cue.text).split("\n"):
        mark = _TURN_MARK.match(text)
        text = text[mark.end() :] if mark else text
        yield _Line(index, text, bool(mark), *split_label(text))


def _names(lines: Sequence[_Line]) -> set[str]:
    """The labels that are speakers. A colon in speech is rare, unlike a name and seldom repeated."""
    counts = Counter(line.label for line in lines if line.label)
    if not counts:
        return set()
    likely = {label for label in counts if is_name(label)}
    recurring = {label for label in counts if counts[label] > 1}
    openers = [next(group) for _, group in groupby(lines, lambda line: line.cue)]
    labelled = sum(line.label in likely or line.label in recurring for line in openers)
    if max(labelled / len(openers), counts.total() / len(lines) - 0.2) > 0.6 and (likely or len(lines) > 2):
        # Nearly every cue is labelled, so "jsmith" and "dave's phone" are names too.
        odd = {label for label in counts.keys() - likely if counts[label] > 2 or _could_be_name(label, counts[label])}
        return likely | odd if likely or recurring else set()
    lower_case = {word for line in lines for word in line.speech.split() if word.islower()}
    likely -= {label for label in likely - recurring if label.lower() in lower_case and len(label) > 1}
    after_stop = {b.label for a, b in pairwise(lines) if b.marked or not a.text or _SENTENCE_END.search(a.text)}
    likely &= recurring | after_stop | {line.label for line in lines[:5]} | set(filter(_NUMBERED.fullmatch, likely))
    opens_the_file = lines[0].label in likely or (len(likely) > 1 and any(line.label in likely for line in lines[:5]))
    if opens_the_file or len(likely & recurring) > 1 or any(map(_NUMBERED.fullmatch, likely)):
        return likely | {label for label in recurring if counts[label] > 2 and _could_be_name(label, 1)}
    return {line.label for line in lines if line.marked and line.label in likely and line.label.isupper()}


def _could_be_name(label: str, count: int) -> bool:
    if has_unspaced(label):
        return count > 1 or label in ("我", "你")
    words = label.split()
    return words[0].lower() not in _NOT_NAMES and (count > 1 or (len(words) <= 2 and not label[0].isupper()))


def _parts(cue: Cue, lines: Iterable[_Line], names: set[str]) -> Iterator[Cue]:
    turns: list[tuple[str | None, bool, list[str]]] = []
    for line in lines:
        named = line.label in names
        if named or line.marked or not turns:
            turns.append((line.label if named else cue.speaker, line.marked or (cue.new_turn and not turns), []))
        turns[-1][2].append(line.speech if named else line.text)
    texts = [join_words(parts) for _, _, parts in turns]
    if cue.words:
        yield from _word_parts(cue, turns, texts)
        return
    total, done = sum(map(len, texts)) or 1, 0
    for (speaker, new_turn, _), text in zip(turns, texts, strict=True):
        start, done = (_time_at(cue, done / total) if done else cue.start), done + len(text)
        yield Cue(text, start, _time_at(cue, done / total) if done < total else cue.end, speaker, (), new_turn)


def _word_parts(cue: Cue, turns: list[tuple[str | None, bool, list[str]]], texts: list[str]) -> Iterator[Cue]:
    from earmark.readers.alignment import align

    if texts == [cue.text]:
        yield cue
        return
    words = iter(align("\n".join(texts), cue.words))
    for position, ((speaker, new_turn, _), text) in enumerate(zip(turns, texts, strict=True)):
        taken: list[Word] = []
        remaining = len(text.replace(" ", ""))
        while remaining > 0 and (word := next(words, None)):
            taken.append(word)
            remaining -= len(word.text)
        start, end = (None if position else cue.start), (cue.end if position == len(turns) - 1 else None)
        yield Cue(text, start, end, speaker, tuple(taken), new_turn)


def _time_at(cue: Cue, share: float) -> float | None:
    return None if cue.start is None or cue.end is None else round(cue.start + share * (cue.end - cue.start), 3)


def carried_forward(cues: Sequence[Cue]) -> Iterator[Cue]:
    """Give unnamed cues the last name, unless the file shows that someone else may be speaking."""
    named = [cue.speaker for cue in cues if cue.speaker]
    # A file that names every cue means "unknown" by leaving the name out.
    restates = len(named) > 0.7 * len(cues) and sum(a == b for a, b in pairwise(named)) > len(named) / 5
    last = Cue()
    for cue, following in pairwise([*cues, Cue()]):
        unknown = cue.new_turn or (restates and following.speaker != last.speaker and _SENTENCE_END.search(last.text))
        if cue.speaker is None and last.speaker and not (unknown and cue.end is not None):
            cue = cue._replace(speaker=last.speaker)
        yield (last := cue)

"""What differs by language: its code, its tokens, stems, fillers and general word frequencies."""

import gzip
import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import msgspec

from earmark.errors import OptionError
from earmark.text.words import HAN, UNSPACED, has_unspaced

# Combining marks belong to their word, though \w leaves them out: Latin, Hebrew, Arabic, Indic and Thai.
_MARKS = "\u0300-\u036f\u0591-\u05bd\u0610-\u061a\u064b-\u065f\u0900-\u0963\u0966-\u0dff\u0e31-\u0e4e"
_TOKEN = re.compile(rf"[\w{_MARKS}]+(?:(?:'|(?<=\d)[.,](?=\d))[\w{_MARKS}]+)*")
_UNSPACED_RUN = re.compile(f"([{UNSPACED}]+)")
_HAN = re.compile(f"[{HAN}]")
_KANA = re.compile("[\u3041-\u30ff]")

# Sounds that fill a pause and mean nothing. German and Portuguese "um" are words, so the lists are by language.
FILLERS = {
    "en": frozenset(["um", "umm", "uh", "uhh", "uhm", "er", "erm", "eh", "ehm", "ah", "mm", "mmm", "hmm", "hm", "mhm"]),
    "zh": frozenset(["嗯", "呃", "唔"]),
    "de": frozenset(["äh", "ähm", "öhm", "hm", "hmm"]),
    "fr": frozenset(["euh", "heu", "hum"]),
    "es": frozenset(["eh", "em", "mm", "mmm"]),
    "nl": frozenset(["eh", "ehm", "uh", "uhm"]),
}

# Frequent in speech but not in the written text that general frequencies are counted on.
SPOKEN_WORDS = {
    "en": frozenset(
        "yeah yep yup yes nope okay ok kay oh ooh huh alright gonna wanna gotta kinda sorta dunno cause maybe "
        "actually basically mean guess stuff thing things sort kind really right well something probably "
        "that's there's we're we've we'll they're you're you've i've i'll i'd let's what's it'll".split()
    ),
    "zh": frozenset(
        "啊 呀 吧 呢 嘛 哦 哈 哎 这个 那个 就是 然后 其实 那么 的话 觉得 一些 这样 这种 东西 刚才 可能 "
        "比如说 就是说".split()
    ),
}


def code_of(language: str) -> str:
    """ISO 639-1 where it exists: "en-US", "en_us" and "English" all give "en"."""
    name = language.strip().lower()
    code = re.split(r"[-_]", name)[0]
    if re.fullmatch("[a-z]{2}", code):
        return code
    if code in _NAMES:
        return _NAMES[code]
    if re.fullmatch("[a-z]{3}", code):
        from langcodes import standardize_tag

        return standardize_tag(code, macro=True).split("-")[0]
    raise OptionError(f"unknown language {language!r}; give a code such as en, zh or de")


_NAMES = dict(
    pair.split(":")
    for pair in "english:en chinese:zh mandarin:zh cmn:zh german:de french:fr spanish:es italian:it portuguese:pt "
    "dutch:nl russian:ru japanese:ja korean:ko arabic:ar hindi:hi turkish:tr polish:pl swedish:sv danish:da "
    "norwegian:no finnish:fi greek:el czech:cs hungarian:hu romanian:ro ukrainian:uk indonesian:id "
    "vietnamese:vi hebrew:he thai:th catalan:ca".split()
)

_ENGLISH = frozenset("the and that you this with have what it's they we of it are not our would".split())


def detect(texts: Iterable[str]) -> str:
    """The language of a whole transcript."""
    text = " ".join(texts)
    step = max(len(text) // 20, 1000)
    sample = " ".join(text[i : i + 1000] for i in range(0, len(text), step)).lower()
    words = _TOKEN.findall(_UNSPACED_RUN.sub(" ", sample))
    han, kana = len(_HAN.findall(sample)), len(_KANA.findall(sample))
    if han + kana > len(words):
        return "ja" if kana > han / 5 else "zh"
    # The identifier takes longer to load than a summary takes to make, and plain English does not need it.
    common = [word for word in words if word in _ENGLISH]
    if not words or (len(common) >= 0.1 * len(words) and len(set(common)) >= min(5, len(words) / 10)):
        return "en"
    import py3langid

    return py3langid.classify(sample)[0]


def tokenize(text: str, language: str | None = None) -> list[str]:
    """Lower-case words without punctuation. Chinese is cut into words and written in Simplified characters."""
    if text.isascii():
        return _TOKEN.findall(text.lower().replace("_", ""))
    text = unicodedata.normalize("NFKC", text.replace("，", " ")).lower().replace("’", "'").replace("_", "")
    if not has_unspaced(text):
        return _TOKEN.findall(text)
    tokens = []
    for position, run in enumerate(_UNSPACED_RUN.split(text)):
        if position % 2 == 0:
            tokens += _TOKEN.findall(run)
        elif language == "ja":  # no segmenter: runs of one script stand in for words
            tokens += re.findall(f"[{HAN}]+|[\u30a1-\u30ff]+|[\u3041-\u30a0]+", run)
        else:
            tokens += _cut_chinese(run)
    return tokens


def _cut_chinese(text: str) -> list[str]:
    import rjieba

    return rjieba.cut(simplified(text))


def simplified(text: str) -> str:
    return _simplifier()(text)


@cache
def _simplifier() -> Callable[[str], str]:
    import opencc

    return opencc.OpenCC("t2s").convert


def stems(words: list[str], language: str) -> list[str]:
    stemmer = _stemmer(language)
    return words if stemmer is None else stemmer.stemWords(words)


@cache
def _stemmer(language: str) -> Any:
    import Stemmer

    try:
        return Stemmer.Stemmer({"nb": "no", "nn": "no"}.get(language, language))
    except (KeyError, UnicodeError):
        return None


@cache
def frequencies(language: str) -> dict[str, float]:
    """Each word's share of running text, down to one in a million; empty where wordfreq lacks the language."""
    listed = {"no": "nb", "nn": "nb", "hr": "sh", "bs": "sh", "tl": "fil"}.get(language, language)
    # Only wordfreq's data is read: importing it would add a fifth to the time of a whole summary.
    path = Path(find_spec("wordfreq").origin).with_name("data") / f"small_{listed}.msgpack.gz"  # type: ignore[union-attr, arg-type]
    if not path.is_file():
        return {}
    _header, *by_centibel = msgspec.msgpack.decode(gzip.decompress(path.read_bytes()))
    return {word: 10 ** (-rank / 100) for rank, words in enumerate(by_centibel) for word in words}

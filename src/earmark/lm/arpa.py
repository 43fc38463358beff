"""ARPA files, as KenLM and SRILM read and write them, plain or gzipped."""

import gzip
import math
import re
import zlib
from array import array
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedIOBase
from itertools import islice

import numpy as np

from earmark import files
from earmark.errors import InputError
from earmark.lm.ngrams import NEVER, Level, Ngrams
from earmark.lm.vocabulary import MARKS, UNKNOWN, Lexicon, Vocabulary
from earmark.lm.words import WordModel

MAX_NGRAMS = 50_000_000

_LOG_10 = math.log(10)
_UNKNOWN_IF_ABSENT = math.log(1e-6)
_HEADER = re.compile(rb"^\\data\\\s+(?:ngram\s+\d+\s*=\s*\d+\s+)+", re.MULTILINE)
_HEAD_BYTES = 2**16

_Section = tuple[np.ndarray, np.ndarray, np.ndarray]  # rows of symbols, log probabilities, log back-offs


def write(model: WordModel, path: files.StrPath) -> None:
    names = np.array([*MARKS, *model.vocabulary.words], dtype=object)
    levels = model.ngrams.levels
    opener = gzip.open if str(path).endswith(".gz") else open
    with files.atomic(path) as scratch, opener(scratch, "wt", encoding="utf-8", newline="\n") as file:
        file.write("\\data\\\n")
        file.writelines(f"ngram {n}={len(level.keys)}\n" for n, level in enumerate(levels, 1))
        for n, level in enumerate(levels, 1):
            file.write(f"\n\\{n}-grams:\n")
            line = "{:.7f}\t{}\t{:.7f}\n" if n < len(levels) else "{:.7f}\t{}\n"
            ngrams = map(" ".join, names[model.ngrams.rows(n)].tolist())
            probabilities, backoffs = (level.log_probabilities / _LOG_10).tolist(), level.log_backoffs / _LOG_10
            file.writelines(map(line.format, probabilities, ngrams, backoffs.tolist()))
        file.write("\n\\end\\\n")


def is_arpa(path: files.StrPath) -> bool:
    with _opened(path) as file:
        return _HEADER.search(_head(file)) is not None


def read(path: files.StrPath, lexicon: Lexicon | None = None) -> WordModel:
    """A model of any order. Its words are put in lower case, as tokens are, unless it has them so as well."""
    with _opened(path) as file:
        counts = _counts(_head(file), path)
        file.seek(0)
        lines = filter(None, map(bytes.split, file))
        ids = {mark.encode(): number for number, mark in enumerate(MARKS)}
        levels: list[Level] = []
        for order, count in enumerate(counts, 1):
            try:
                if [b"\\%d-grams:" % order] not in lines:  # which also skips to there
                    raise ValueError("are missing")
                section = _section(lines, order, count, ids)
                levels.append(_level(Ngrams(levels), *section) if levels else _unigrams(len(ids), *section))
            except ValueError as error:
                raise InputError(f"{path}: its {order}-grams {error}; write the ARPA file again") from error
        if next(lines, None) != [b"\\end\\"]:
            raise InputError(f"{path}: does not end where its header says; write the ARPA file again")
    words = [word.decode(errors="replace") for word in islice(ids, len(MARKS), None)]
    return WordModel(Vocabulary(_lower_case(words), lexicon), Ngrams(levels))


@contextmanager
def _opened(path: files.StrPath) -> Iterator[BufferedIOBase]:
    try:
        with open(path, "rb") as raw:
            yield gzip.GzipFile(fileobj=raw) if raw.peek(2)[:2] == b"\x1f\x8b" else raw
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"{path}: the compressed file is cut short or damaged; copy it again") from error
    except OSError as error:
        raise InputError(f"{path}: {(error.strerror or 'cannot be read').lower()}; check the path") from error


def _head(file: BufferedIOBase) -> bytes:
    return file.read(_HEAD_BYTES).removeprefix(b"\xef\xbb\xbf")


def _counts(head: bytes, path: files.StrPath) -> list[int]:
    header = _HEADER.search(head)
    if header is None:
        raise InputError(f"{path}: not an ARPA file, as it has no \\data\\ header; give a model in ARPA's text form")
    counts = [int(count) for count in re.findall(rb"=\s*(\d{1,18})", header[0])]
    if sum(counts) > MAX_NGRAMS:
        raise InputError(f"{path}: has {sum(counts):,} n-grams, and the limit is {MAX_NGRAMS:,}; prune it")
    return counts


def _section(lines: Iterator[list[bytes]], order: int, count: int, ids: dict[bytes, int]) -> _Section:
    """Reading the unigrams fills `ids`."""

    def enter(word: bytes) -> int:
        return ids.setdefault(word, len(ids))

    number = enter if order == 1 else ids.__getitem__
    symbols, probabilities, backoffs = array("i"), array("f"), array("f")
    for fields in islice(lines, count):
        try:
            probabilities.append(float(fields[0]))
            backoffs.append(float(fields[order + 1]) if len(fields) > order + 1 else 0)
            symbols.extend([UNKNOWN if word == b"<UNK>" else number(word) for word in fields[1 : order + 1]])
        except (ValueError, KeyError):
            raise ValueError(f"cannot be read at entry {len(symbols) // order + 1:,} of {count:,}") from None
    if len(symbols) != count * order:
        raise ValueError(f"are fewer than the {count:,} that its header promises")
    logs = np.maximum(np.array([probabilities, backoffs], np.float32) * _LOG_10, np.float32(NEVER))
    if not ((logs[0] < 1e-3) & (logs[1] < -NEVER)).all():
        raise ValueError("hold a number that is not the logarithm of a probability")
    return np.array(symbols, np.int64).reshape(count, order), logs[0], logs[1]


def _unigrams(size: int, rows: np.ndarray, probabilities: np.ndarray, backoffs: np.ndarray) -> Level:
    level = Level(np.arange(size), np.full(size, _UNKNOWN_IF_ABSENT, np.float32), np.zeros(size, np.float32))
    level.log_probabilities[rows[:, 0]], level.log_backoffs[rows[:, 0]] = probabilities, backoffs
    return level


def _level(below: Ngrams, rows: np.ndarray, probabilities: np.ndarray, backoffs: np.ndarray) -> Level:
    histories = below.places(rows[:, :-1])
    if (histories < 0).any():
        raise ValueError("include one whose history is not in the model")
    keys, first = np.unique(histories * below.size + rows[:, -1], return_index=True)
    return Level(keys, probabilities[first], backoffs[first])


def _lower_case(words: list[str]) -> list[str]:
    taken = set(words)
    for place, word in enumerate(words):
        if (lower := word.lower()) not in taken:
            taken.add(lower)
            words[place] = lower
    return words

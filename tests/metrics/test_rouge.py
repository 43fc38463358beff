import json
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from earmark.metrics import Text, rouge
from earmark.metrics.lcs import union_lcs
from earmark.metrics.tokens import tokenize

# Invented texts, and what ROUGE-1.5.5.pl says of them; benchmarks/rouge_oracle.py --keep writes the file.
ANSWERS = [json.loads(line) for line in Path(__file__).with_name("rouge155_answers.jsonl").read_text().splitlines()]


@pytest.mark.parametrize(("summary", "references", "expected"), ANSWERS, ids=range(len(ANSWERS)))
def test_equals_the_perl_script(summary, references, expected):
    np.testing.assert_allclose(list(rouge(summary, references).values()), expected, atol=2e-5)


def marked_by_table(reference, summary):
    table = np.zeros((len(reference) + 1, len(summary) + 1), int)
    for i, j in np.ndindex(len(reference), len(summary)):
        table[i + 1, j + 1] = table[i, j] + 1 if reference[i] == summary[j] else max(table[i, j + 1], table[i + 1, j])
    i, j, marked = len(reference), len(summary), set()
    while i and j:
        if reference[i - 1] == summary[j - 1]:
            i, j = i - 1, j - 1
            marked.add(i)
        elif table[i - 1, j] >= table[i, j - 1]:
            i -= 1
        else:
            j -= 1
    return marked


def texts(letters):
    return st.lists(st.lists(st.sampled_from(letters), min_size=1, max_size=12), max_size=4)


@settings(max_examples=200)
@given(texts("abcd"), texts("abce"))
def test_bit_parallel_lcs_marks_what_the_table_does(reference, summary):
    expected = [
        sentence[i]
        for sentence in reference
        for i in sorted(set().union(*(marked_by_table(sentence, other) for other in summary)))
    ]
    assert union_lcs(reference, summary) == expected


def test_union_lcs_of_lins_example():
    assert rouge("w1 w2 w6 w7 w8\nw1 w3 w8 w9 w5", ["w1 w2 w3 w4 w5"])["rouge-l"].r == 4 / 5


def test_references_pool_their_counts():
    assert rouge("a b", ["a", "a b c d e"], ["rouge-1"])["rouge-1"][:2] == (3 / 4, 3 / 6)


def test_su4_skips_four_words_and_forgets_the_last_unigram():
    units = Text("a b c d e f g").skip_units
    assert ("a", "f") in units and ("a", "g") not in units
    assert "f" in units and "g" not in units
    assert Text("alone").skip_units == Counter()


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("Don’t e-mail “us”… ½ x² ™ 👍️", ["don", "t", "e", "mail", "us", "x"]),
        ("我们用GPU训练。", ["我", "们", "用", "gpu", "训", "练"]),
        ("Ｗｉ－Ｆｉ　５", ["wi", "fi", "5"]),
        ("Привет, МИР", ["привет", "мир"]),
        ("cafe\u0301 Straße", ["café", "strasse"]),
        ("नमस्ते दुनिया", ["नमस्ते", "दुनिया"]),
        ("회의는 내일", ["회의는", "내일"]),
        ("コーヒーを飲む", ["コ", "ー", "ヒ", "ー", "を", "飲", "む"]),
        ("กินข้าว", ["กิ", "น", "ข้", "า", "ว"]),
    ],
)
def test_every_script_has_tokens(text, tokens):
    assert tokenize(text) == tokens
    assert rouge(text, [text])["rouge-2"].f == 1


def test_chinese_by_word():
    assert tokenize("我们明天开会", chinese="words") == ["我们", "明天", "开会"]


def test_only_words_of_four_letters_are_stemmed():
    assert tokenize("was running ponies", stem=True) == ["was", "run", "poni"]


def test_an_empty_summary_scores_zero():
    assert set(rouge("", ["a b"]).values()) == {(0, 0, 0)}

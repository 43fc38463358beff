import pytest
from hypothesis import given
from hypothesis import strategies as st

from earmark.text.tidy import tidy


@pytest.mark.parametrize(
    ("said", "read", "language"),
    [
        ("Um, we we should, uh, sell the the van.", "we should sell the van.", "en"),
        ("Okay, so, I think I think it is, you know, too dear.", "I think it is too dear.", "en"),
        ("If it snows, um, we rent a van.", "If it snows, we rent a van.", "en"),
        ("These are the crite criteria.", "These are the criteria.", "en"),
        ("They are g giving us th- the money, um.", "They are giving us the money.", "en"),
        ("嗯，我们我们明天，呃，讨论这个这个预算。", "我们明天，讨论这个预算。", "zh"),
        ("Wir treffen uns, äh, um drei.", "Wir treffen uns, um drei.", "de"),
    ],
)
def test_fillers_and_stutters_go(said, read, language):
    assert tidy(said, language) == read


@pytest.mark.parametrize(
    "said",
    [
        "The gap is 5 mm wide.",
        "She went to the ER today.",
        "He had had enough, it was very very late.",
        "Call five five five one two one two.",
        "It ships in twenty twenty.",
        "We met in Walla Walla.",
        "Do you know, I wonder, what I mean?",
        "Um, uh.",
        "大家看看，慢慢来。",
    ],
)
def test_what_only_looks_like_one_stays(said):
    assert tidy(said, "en") == said


@given(st.lists(st.sampled_from(["um", "Uh,", "we", "the", "th-", "not", "12", "you", "know,", "So,", "go."])))
def test_words_are_only_deleted_and_never_a_negation_or_number(words):
    kept = [word.strip(",.") for word in tidy(" ".join(words), "en").split()]
    remaining = (word.strip(",.") for word in words)
    assert all(word in remaining for word in kept)
    assert kept.count("12") == words.count("12")
    assert ("not" in kept) == ("not" in words)

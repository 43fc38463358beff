from collections import Counter, defaultdict

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from invented_talk import sentences

from earmark.lm import ClassModel, Lexicon, Mixture, Sentences, WordClasses, WordModel
from earmark.lm.exchange import cluster
from earmark.lm.vocabulary import END, MARKS, START

# A whole language of eight words, of which the frequency list lacks three.
WORDS = list("abcdefgh")
LEXICON = Lexicon({"a": 0.4, "b": 0.2, "c": 0.1, "d": 0.01, "g": 0.05}, room=3)

texts = st.lists(st.lists(st.sampled_from("abcdef"), max_size=7), max_size=25).map(Sentences.of)
orders = st.integers(1, 3)


def totals(model):
    """After each history of two symbols, the summed probability of every word and of the sentence's end."""
    words = range(len(MARKS), len(MARKS) + len(WORDS))
    histories = [(START, START), *((first, second) for first in (START, *words) for second in words)]
    windows = np.array([(*history, last) for history in histories for last in (END, *words)])
    probabilities = np.exp(model.predict(WORDS, windows)).reshape(len(histories), -1)
    assert (probabilities > 1e-12).all()
    return probabilities.sum(axis=1)


@given(texts, orders, st.integers(1, 3), st.sampled_from([None, ["a", "c", "h"]]))
def test_a_word_model_sums_to_one(text, order, min_count, words):
    model = WordModel.train(text, order, LEXICON, words=words, min_count=min_count)
    assert totals(model) == pytest.approx(1, abs=1e-5)


@given(texts, texts, orders, st.integers(1, 6), st.sampled_from([None, ["a", "c", "h"]]))
def test_a_class_model_sums_to_one_whatever_text_its_classes_came_from(text, other, order, count, words):
    model = ClassModel.train(text, cluster(other, count, LEXICON), order, words=words)
    assert totals(model) == pytest.approx(1, abs=1e-5)


@given(texts, texts, st.floats(0, 1))
def test_a_mixture_of_models_with_different_words_sums_to_one(one, other, weight):
    models = [WordModel.train(one, 3, LEXICON), ClassModel.train(other, cluster(one, 2, LEXICON), 2)]
    assert totals(Mixture(models, np.array([weight, 1 - weight]))) == pytest.approx(1, abs=1e-5)


def textbook_kneser_ney(lines, order, lowest):
    """Chen and Goodman's modified Kneser-Ney by plain recursion, as P(word, history)."""
    counts = defaultdict(Counter)
    for line in lines:
        padded = ("<s>", *line, "</s>")
        counts[order].update(padded[i : i + order] for i in range(len(padded) - order + 1))
        for n in range(2, min(order, len(padded) + 1)):
            counts[n][padded[:n]] += 1
    for n in range(order - 1, 0, -1):
        counts[n].update(ngram[1:] for ngram in counts[n + 1])
    del counts[1]["<s>",]

    def probability(word, history):
        table = counts[len(history) + 1]
        lower = probability(word, history[1:]) if history else lowest(word)
        n = Counter(table.values())
        y = n[1] / (n[1] + 2 * n[2])
        discount = [0, 1 - 2 * y * n[2] / n[1], 2 - 3 * y * n[3] / n[2], 3 - 4 * y * n[4] / n[3]]
        seen = [count for ngram, count in table.items() if ngram[:-1] == history]
        own, freed = table[*history, word], sum(discount[min(count, 3)] for count in seen)
        return (own - discount[min(own, 3)] + freed * lower) / sum(seen) if seen else lower

    return probability


@pytest.mark.parametrize("order", [1, 2, 3])
def test_kneser_ney_equals_the_textbook_recursion(order):
    random = np.random.default_rng(0)
    lines = [[f"w{rank}" for rank in random.zipf(1.4, random.integers(1, 9))] for _ in range(420)]
    model = WordModel.train(Sentences.of(lines[:400]), order, Lexicon(room=5000))
    probability = textbook_kneser_ney(lines[:400], order, lambda word: 0.05 if word == "</s>" else 0.95 / 5000)
    expected = []
    for line in lines[400:]:
        padded = ("<s>", *line, "</s>")
        expected += [probability(padded[i], padded[max(i - order + 1, 0) : i]) for i in range(1, len(padded))]
    test = Sentences.of(lines[400:])
    assert np.exp(model.log_probabilities(test, ends=True)) == pytest.approx(expected, rel=1e-4)
    assert model.perplexity(test) == pytest.approx(np.exp(-np.log(expected).mean()), rel=1e-4)


def test_classes_carry_over_to_a_pair_that_was_never_seen():
    days, people = ["monday", "friday", "sunday"], ["tom", "maya", "alice"]
    general = Sentences.of([["ask", person, "on", day] for person in people for day in days] * 3)
    tiny = Sentences.of([["ask", "tom", "on", "monday"]] * 3)
    model = ClassModel.train(tiny, cluster(general, 4), 2)
    sound, muddled = Sentences.of([["ask", "maya", "on", "friday"]]), Sentences.of([["ask", "friday", "on", "maya"]])
    assert model.perplexity(sound) < model.perplexity(muddled) / 5
    by_word = WordModel.train(tiny, 2)
    assert by_word.perplexity(sound) == pytest.approx(by_word.perplexity(muddled))


def test_perplexities_compare_though_a_tiny_model_knows_few_words():
    text, test = ([line.split() for line in sentences(200, seed)] for seed in (0, 1))
    tiny, large = (WordModel.train(Sentences.of(lines), 2).perplexity(Sentences.of(test)) for lines in (text[:1], text))
    assert large < tiny / 10


@given(texts, orders)
def test_models_come_back_from_their_arrays(text, order):
    classes, test = cluster(text, 3, LEXICON), Sentences.of([WORDS, WORDS[::-1]])
    by_word, by_class = WordModel.train(text, order, LEXICON), ClassModel.train(text, classes, order)
    copy = ClassModel.from_arrays(by_class.to_arrays(), WordClasses.from_arrays(classes.to_arrays(), LEXICON))
    assert copy.perplexity(test) == by_class.perplexity(test)
    assert WordModel.from_arrays(by_word.to_arrays(), LEXICON).perplexity(test) == by_word.perplexity(test)


def test_joined_texts_are_the_one_text():
    lines = [["a", "b"], [], ["c", "a"], ["b"]]
    joined, whole = Sentences.joined([Sentences.of(lines[:2]), Sentences.of(lines[2:])]), Sentences.of(lines)
    assert (joined.words, joined.stream().tolist()) == (whole.words, [1, 3, 4, 2, 1, 5, 3, 2, 1, 4, 2])

import gzip
import math

import pytest
from invented_talk import sentences

from earmark.errors import InputError
from earmark.lm import Lexicon, Sentences, WordModel, arpa

# In the manner of SRILM: a remark first, back-offs left out where they are 0, and here capitals and no <unk>.
FOREIGN = """made elsewhere

\\data\\
ngram 1=4
ngram 2=3

\\1-grams:
-99\t<s>\t-0.5
-0.7\t</s>
-0.4\tHELLO\t-0.25
-0.6\tWORLD

\\2-grams:
-0.1\t<s> HELLO
-0.2\tHELLO WORLD
-0.3\tWORLD </s>

\\end\\
"""


def text(seed):
    return Sentences.of([*(line.split() for line in sentences(80, seed)), ["电池", f"unseen{seed}"]])


@pytest.mark.parametrize("name", ["model.arpa", "model.arpa.gz"])
@pytest.mark.parametrize(("order", "min_count"), [(1, 1), (2, 1), (3, 1), (3, 2), (5, 1)])
def test_a_model_comes_back_from_its_file(tmp_path, name, order, min_count):
    lexicon = Lexicon({"the": 0.1, "unseen1": 0.01})
    model = WordModel.train(text(0), order, lexicon, min_count=min_count)
    arpa.write(model, tmp_path / name)
    assert arpa.is_arpa(tmp_path / name)
    found = arpa.read(tmp_path / name, lexicon).log_probabilities(text(1), ends=True)
    assert found == pytest.approx(model.log_probabilities(text(1), ends=True), abs=1e-5)


@pytest.mark.parametrize(
    "content",
    [FOREIGN, FOREIGN.replace("\n", "\r\n"), FOREIGN.replace("\t", " "), "\ufeff" + FOREIGN.split("\n", 2)[2]],
)
def test_another_programs_file_backs_off_as_the_format_says(tmp_path, content):
    (path := tmp_path / "model.lm").write_bytes(content.encode())
    found = arpa.read(path).log_probabilities(Sentences.of([["hello", "world"], ["world", "hello"]]), ends=True)
    assert found / math.log(10) == pytest.approx([-0.1, -0.2, -0.3, -0.5 - 0.6, -0.4, -0.25 - 0.7])


@pytest.mark.parametrize(
    ("content", "phrase"),
    [
        (b"plain words", "not an ARPA file"),
        (FOREIGN[: FOREIGN.index("-0.3")].encode(), "fewer than the 3"),
        (FOREIGN[: FOREIGN.index("\\2-grams")].encode(), "2-grams are missing"),
        (FOREIGN.replace("ngram 2=3", "ngram 2=2").encode(), "does not end"),
        (FOREIGN.replace("HELLO WORLD", "HELLO MOON").encode(), "entry 2 of 3"),
        (FOREIGN.replace("-0.2\t", "0.2\t").encode(), "not the logarithm"),
        (FOREIGN.replace("-0.2\t", "nan\t").encode(), "not the logarithm"),
        (FOREIGN.replace("ngram 2=3", "ngram 2=900000000").encode(), "prune it"),
        (gzip.compress(FOREIGN.encode())[:-20], "cut short"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_faulty_file_is_refused_with_its_cause(tmp_path, content, phrase):
    (path := tmp_path / "model.arpa").write_bytes(content)
    with pytest.raises(InputError, match=f"model.arpa: .*{phrase}"):
        arpa.read(path)

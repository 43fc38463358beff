import io

import pytest

from earmark import InputError, OutputError, files

TEXT = "Café crème coûte très cher, déclare Zoé à la réunion.\nC'est décidé, on achète deux vélos.\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_text_is_the_same_however_it_was_saved(encoding, newline):
    assert files.decode(TEXT.replace("\n", newline).encode(encoding), "talk.txt") == TEXT


def test_a_wrong_encoding_is_named():
    with pytest.raises(InputError, match=r"talk\.txt: not valid utf-8"):
        files.decode(TEXT.encode("cp1252"), "talk.txt", "utf-8")


def test_files_and_pipes_past_the_limit_are_refused(tmp_path):
    (tmp_path / "big").write_bytes(b"x" * 11)
    with pytest.raises(InputError, match="limit"):
        files.read_bytes(tmp_path / "big", limit=10)
    with pytest.raises(InputError, match="limit"):
        files.read_stream(io.BytesIO(b"x" * 11), "pipe", limit=10)


def test_a_failed_write_keeps_the_old_file_and_leaves_nothing_else(tmp_path):
    target = tmp_path / "notes.md"
    target.write_text("old")
    with pytest.raises(KeyboardInterrupt), files.atomic(target) as scratch:
        scratch.write_text("half")
        raise KeyboardInterrupt
    assert list(tmp_path.iterdir()) == [target] and target.read_text() == "old"


def test_an_input_is_protected_under_any_name(tmp_path):
    source, link = tmp_path / "talk.srt", tmp_path / "link.srt"
    source.write_text("speech")
    link.symlink_to(source)
    for output, given in (source, link), (link, source), (tmp_path / ".." / tmp_path.name / "talk.srt", source):
        with pytest.raises(OutputError, match="is an input"):
            files.check_output(output, [given])

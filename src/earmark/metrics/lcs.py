"""The union of longest common subsequences that summary-level ROUGE-L counts."""

from collections.abc import Sequence

_MIRRORED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


def union_lcs(reference: Sequence[Sequence[str]], summary: Sequence[Sequence[str]]) -> list[str]:
    """The reference's words that lie on the LCS of their sentence with some sentence of the summary.

    Where there are several, the LCS is ROUGE-1.5.5's: from the end, take a match, and on a tie step back in the
    reference. All reference sentences are aligned at once, as bits of one integer (Hyyrö 2004), with a zero bit
    before each that stops carries. Tracing back needs carries that run the other way, so it uses the mirror image.
    """
    slots = [word for sentence in reference for word in (None, *sentence)]
    size = len(slots) // 8 + 1

    def mirror(bits: int) -> int:
        return int.from_bytes(bits.to_bytes(size, "little").translate(_MIRRORED), "big")

    places = {word: 0 for sentence in summary for word in sentence}
    for slot, word in enumerate(slots):
        if word in places:
            places[word] |= 1 << slot
    mirrored = {word: mirror(bits) for word, bits in places.items()}
    words = int("0" + "".join("0" if word is None else "1" for word in reversed(slots)), 2)
    last_words = mirror(words & ~(words >> 1))

    marked = 0
    for sentence in summary:
        level, columns = words, []  # `level` is set where one more reference word leaves the LCS no longer
        for word in sentence:
            matched = level & places[word]
            level = ((level + matched) | (level - matched)) & words
            columns.append((mirrored[word], mirror(level & ~places[word])))
        cursors = last_words
        for matches, passable in reversed(columns):
            cursors = (cursors + passable) & ~passable
            marked |= cursors & matches
            cursors += cursors & matches
    flags = reversed(f"{mirror(marked):b}")
    return [word for word, flag in zip(slots, flags, strict=False) if word and flag == "1"]

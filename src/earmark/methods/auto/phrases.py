"""The phrases (word pairs) of a document, and what tells whether a person's own summary would use each."""

import numpy as np

from earmark.methods.auto.network import Inputs
from earmark.methods.auto.view import View
from earmark.methods.auto.wording import Wording
from earmark.text.terms import count_matrix


class Phrases:
    """`counts` has a row for each utterance and a column for each phrase; `left` and `right` are its words."""

    def __init__(self, view: View) -> None:
        self.view = view
        analysis, rows, ids = view.analysis, view.analysis.token_rows, view.analysis.token_ids
        within = (rows[1:] == rows[:-1]) & analysis.counted[rows[1:]]
        size = max(len(analysis.vocabulary), 1)
        pairs, columns = np.unique((ids[:-1] * size + ids[1:])[within], return_inverse=True)
        self.left, self.right = np.divmod(pairs, size)
        self.counts = count_matrix(rows[1:][within], columns, (len(analysis), len(pairs)))

    def inputs(self, wording: Wording) -> Inputs:
        view, analysis, count = self.view, self.view.analysis, len(self.left)
        present = self.counts.sign().T.tocsr()
        uses = present.sum(axis=1)
        first, last = (view.place[present.indices[edge]] for edge in (present.indptr[:-1], present.indptr[1:] - 1))
        word_uses = np.bincount(analysis.token_ids, analysis.counted[analysis.token_rows]) + 1e-3
        significance = view.rank(view.per_token(view.over_uses(view.significance)))
        columns = [
            np.log(uses),
            np.log(uses / view.total),
            uses == 1,
            np.log(uses / np.sqrt(word_uses[self.left] * word_uses[self.right])),
            first / view.total,
            (last - first) / view.total,
            present @ significance / uses,
            present @ view.rank(view.tokens) / uses,
            self.left == self.right,
        ]
        letters = np.array([len(word) for word in analysis.vocabulary], dtype=float)
        relative_size = letters / max(letters @ word_uses / view.total, 1)
        for word in (self.left, self.right):
            general = analysis.frequency[word]
            columns += [np.log(general), np.log(word_uses[word]), np.log(word_uses[word] / view.total / general)]
            columns += [analysis.is_content[word], np.minimum(relative_size[word], 3)]
        size, rows = len(wording.words), np.tile(np.arange(count), 2)
        words = np.concatenate([wording.by_word[self.left], size + wording.by_word[self.right]])
        bag = count_matrix(rows, words, (count, 2 * size)).astype(np.float32)
        return Inputs(np.column_stack(columns).astype(np.float32), bag)

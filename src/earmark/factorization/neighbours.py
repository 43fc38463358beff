"""Nearest-neighbour graphs, built a block of rows at a time so that no full similarity matrix exists."""

import numpy as np
from scipy import sparse

_BLOCK_CELLS = 2_000_000


def neighbour_graph(rows: sparse.csr_array, neighbours: int, sizes: np.ndarray | None = None) -> sparse.csr_array:
    """W of Liu et al., eq. (10): each row linked to its most similar others, made symmetric by the maximum.

    Similarity is the inner product of two rows or, given `sizes`, the F-score 2 · product / (size + size).
    Of equally similar rows, the earlier are linked.
    """
    count = rows.shape[0]
    transposed, step = rows.T.tocsr(), max(_BLOCK_CELLS // count, 1)
    edges = []
    for first in range(0, count, step):
        block = (rows[first : first + step] @ transposed).tocoo()
        other = block.row + first != block.col
        source, target, weight = block.row[other] + first, block.col[other], block.data[other]
        if sizes is not None:
            weight = 2 * weight / (sizes[source] + sizes[target])
        order = np.lexsort((target, -weight, source))
        place = np.arange(len(order)) - np.searchsorted(source[order], source[order])
        nearest = order[place < neighbours]
        edges.append((weight[nearest], source[nearest], target[nearest]))
    weight, source, target = map(np.concatenate, zip(*edges, strict=True))
    graph = sparse.csr_array((weight, (source, target)), shape=(count, count))
    return graph.maximum(graph.T).tocsr()

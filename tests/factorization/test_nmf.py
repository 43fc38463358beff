import numpy as np
import pytest
from scipy import sparse

from earmark.factorization import neighbours
from earmark.factorization.nmf import factorize, update_basis, update_representation

CHANCE = np.random.default_rng(0)
X = CHANCE.random((30, 12)) * (CHANCE.random((30, 12)) < 0.5)
B, H = CHANCE.random((30, 3)), CHANCE.random((12, 3))
W = neighbours.neighbour_graph(sparse.csr_array(X.T), 3).toarray()
DATA, TRANSPOSED = sparse.csr_array(X), sparse.csr_array(X.T)


def test_updates_are_the_papers():
    degrees = np.diag(W.sum(axis=1))
    np.testing.assert_allclose(update_basis(DATA, B, H), B * (X @ H) / (B @ H.T @ H))
    np.testing.assert_allclose(update_basis(DATA, B, H, True), B * np.sqrt((X @ H) / (B @ B.T @ X @ H)))
    np.testing.assert_allclose(update_representation(TRANSPOSED, B, H, 0.3), H * (X.T @ B) / (H @ B.T @ B + 0.3))
    np.testing.assert_allclose(
        update_representation(TRANSPOSED, B, H, 0, sparse.csr_array(2 * W)),
        H * (X.T @ B + 2 * W @ H) / (H @ B.T @ B + 2 * degrees @ H),
    )


@pytest.mark.parametrize(("sparsity", "smoothness"), [(0, 0), (0.5, 0), (0, 1), (0.5, 1)])
def test_no_update_raises_the_objective(sparsity, smoothness):
    laplacian, basis, latent, losses = np.diag(W.sum(axis=1)) - W, B, H, []
    for _ in range(60):
        latent = update_representation(TRANSPOSED, basis, latent, sparsity, sparse.csr_array(smoothness * W))
        basis = update_basis(DATA, basis, latent)
        penalties = 2 * sparsity * latent.sum() + smoothness * np.trace(latent.T @ laplacian @ latent)
        losses.append(((X - basis @ latent.T) ** 2).sum() + penalties)
    assert (np.diff(losses) <= 1e-10).all() and losses[-1] < losses[0]


def test_a_matrix_of_low_rank_is_recovered():
    basis, latent = factorize(sparse.csr_array(B @ H.T), 3, iterations=3000)
    assert np.linalg.norm(basis @ latent.T - B @ H.T) < 0.01 * np.linalg.norm(B @ H.T)
    np.testing.assert_allclose(np.linalg.norm(basis, axis=0), 1)


def test_each_constraint_has_its_effect():
    def fitted(**options):
        return factorize(DATA, 4, iterations=300, **options)

    def overlap(factors):
        return np.abs(factors.basis.T @ factors.basis - np.eye(4)).sum()

    def roughness(factors):
        latent = factors.representation
        return np.trace(latent.T @ (np.diag(W.sum(axis=1)) - W) @ latent) / (latent**2).sum()

    assert overlap(fitted(orthogonal=True)) < overlap(fitted()) / 2
    assert roughness(fitted(graph=sparse.csr_array(10 * W))) < roughness(fitted()) / 2
    zeros = [(fitted(orthogonal=True, sparsity=beta).representation < 1e-3).sum() for beta in (0, 0.3)]
    assert zeros[1] > zeros[0]


@pytest.mark.parametrize("cells", [2_000_000, 30])
def test_neighbours_are_the_most_similar_rows(cells, monkeypatch):
    monkeypatch.setattr(neighbours, "_BLOCK_CELLS", cells)
    products = X.T @ X * (1 - np.eye(12))
    nearest = products * (products >= np.sort(products)[:, [-3]])
    np.testing.assert_allclose(neighbours.neighbour_graph(TRANSPOSED, 3).toarray(), np.maximum(nearest, nearest.T))

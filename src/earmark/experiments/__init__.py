"""Corpora, evaluation and training."""

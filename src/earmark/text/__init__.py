"""Utterance boundaries, terms, word counts, and what differs by language."""

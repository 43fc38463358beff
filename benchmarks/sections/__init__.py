"""The parts of docs/results.md. Each module has `section(corpora: Path) -> str`, which gives Markdown."""

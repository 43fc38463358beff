"""One family of errors. A message is one line: the file, the cause and the remedy."""


class EarmarkError(Exception):
    """Anything that a user can put right."""


class InputError(EarmarkError):
    """A recording, transcript, corpus, summary or profile that cannot be used."""


class OptionError(EarmarkError, ValueError):
    """An option with a wrong value, or options that contradict each other."""


class ModelError(EarmarkError):
    """A recognition model that cannot be fetched, converted or run."""


class OutputError(EarmarkError):
    """An output that cannot be written."""

"""Elided function words in text that arrives at reading time. The views use `_collodb.bare`."""

from collodb.text.languages import function_words

ELIDING = ("fr", "it")


def unelided(text: str) -> str:
    """A word or phrase without its leading elided function word.

    It does not ask for the corpus's language, so that a frozen list always matches the same text.
    """
    head, _, rest = text.partition("'")
    if len(rest.partition(" ")[0]) > 1 and any(head.lower() in function_words(c) for c in ELIDING):
        return rest
    return text

"""The facts in text/languages that stored views need, as views themselves."""

from collections.abc import Iterable

from collodb.text import languages


def definitions() -> str:
    facts = {code: languages.language(code) for code in languages.languages()}
    markers = (
        (code, word, role)
        for code, language in facts.items()
        for role, words in language.markers.items()
        for word in words
    )
    plurals = ((code, *rule) for code, language in facts.items() for rule in language.plurals)
    return _view("markers", "word", "role", markers) + _view("plurals", "plural", "single", plurals)


def _view(name: str, key: str, value: str, rows: Iterable[tuple[str, str, str]]) -> str:
    # One string is planned far sooner than hundreds of VALUES.
    packed = " ".join(map(":".join, rows)).replace("'", "''")
    return (
        f"create or replace view _collodb.{name} as "
        f"select parts[1] as language, parts[2] as {key}, parts[3] as {value} "
        f"from (select string_split(unnest(string_split('{packed}', ' ')), ':') as parts);"
    )

"""The tests of a CQL query, as the kinds of token in the index that pass them."""

import logging
import re
from fnmatch import fnmatchcase

import pyarrow as pa

from collodb.errors import QueryError, UsageError
from collodb.query import cql
from collodb.storage.session import Session
from collodb.storage.settings import Settings
from collodb.text.spelling import fold

_COLUMNS = {
    "word": ("if(form > 0, form, word)", "word"),
    "lemma": ("lemma", "coalesce(label, word)"),
    "pos": ("tag", "word"),
}
"""Each attribute's id in `token_kinds`, and its text in `_collodb.words`."""
_CLASSES = re.compile(r"\\.|\[(?:\\.|[^\]\\])*+\]")
_CAPITALS = re.compile(r"\[A-Z\]|\\p\{Lu\}|\[:upper:\]")
_MARKS = ".,;:!?-–—()[]\"'«»/…%$"
REMEDY = "Ingest CoNLL-U files, or run: collodb rebuild INDEX --annotate MODEL"

_log = logging.getLogger(__name__)


def require(session: Session, column: str, use: str) -> None:
    """Refuse something that needs lemmas or tags, if the index has none."""
    tokens = f"select sum(freq)::bigint from _collodb.analyses_runs where {column} > 0"
    if not session.execute(tokens)[0][0].as_py():
        raise UsageError(f"{use} needs {column}s, and the index has none. {REMEDY}")


def tags(session: Session) -> dict[str, int]:
    """The id of each tag."""
    found = session.execute(
        "select word, id from _collodb.words where id in (select tag from _collodb.analyses)"
    )
    return {row["word"]: row["id"] for row in found.to_pylist() if row["id"]}


def tag_ids(session: Session, pos: str) -> list[int]:
    """The tags that `--pos` names: `|` parts choices, and `*` is any letters."""
    if not (known := tags(session)):
        raise UsageError(f"--pos needs tags, and the index has none. {REMEDY}")
    choices = [choice.strip() for choice in pos.upper().split("|")]
    ids = [i for tag, i in known.items() if any(fnmatchcase(tag.upper(), c) for c in choices)]
    if not ids:
        raise UsageError(f"No tag is {pos!r}. The tags are: {', '.join(sorted(known))}.")
    return ids


def load(session: Session, query: cql.Query, numbers: range) -> None:
    """Add a query to `temp.slots` and `temp.tests`, with one of `numbers` for each branch."""
    # Tests are numbered below zero, apart from those of simple patterns.
    first = -(numbers[0] + 1) * (cql.MAX_TESTS + 1)
    conditions = dict(enumerate(query.tests, first))
    any_word = first + cql.MAX_TESTS
    if any(set(branch) == {None} for branch in query.branches):
        conditions[any_word] = "word > 0"
    slots = [
        (number, len(branch), slot, any_word if test is None else first + test)
        for number, branch in zip(numbers, query.branches, strict=False)
        for slot, test in enumerate(branch, 1)
        if test is not None or (slot == 1 and set(branch) == {None})
    ]
    settings = Settings.load(session)
    atoms = [_atom(session, settings, query, nth) for nth in range(len(query.atoms))]
    passed = ", ".join(f"if({test}, {number}, null)" for number, test in conditions.items())
    passed = re.sub(r"atom_(\d+)", lambda name: atoms[int(name[1])][0], passed)
    session.run("query/token_kinds")
    session.execute(
        "insert into temp.slots select *, true from branches; "
        f"insert into temp.tests by name from (select unnest([{passed}]) as test, "
        "word, if(is_sole, null, form) as form, if(is_sole, null, lemma) as lemma, "
        "if(is_sole, null, tag) as tag from token_kinds) where test is not null",
        branches=pa.table(list(zip(*slots, strict=True)), ["pattern", "size", "slot", "test"]),
        **{f"value_{nth}": value for nth, (_, value) in enumerate(atoms)},
    )


def _atom(session: Session, settings: Settings, query: cql.Query, nth: int) -> tuple[str, str]:
    """A comparison as SQL on `token_kinds`, and the value that it binds."""
    attribute, value, is_literal, ignores_case, place = query.atoms[nth]
    typed = value
    if attribute == "word" and not settings.keep_case and _CAPITALS.search(value):
        _log.warning("The index ignores case, so %r does too. See --keep-case.", typed)
    if attribute == "pos" and value.upper() != "PUNCT":
        require(session, "tag", "pos=")
    elif attribute == "lemma" and settings.normalize != "lemma":
        require(session, "lemma", "lemma=")
    is_acronym = attribute == "word" and value.isupper() and _is_counted(session, value)
    ignores_case |= attribute != "word" or not (settings.keep_case or is_acronym)
    if is_literal:
        test = "lower(@) = lower($value)" if ignores_case else "@ = $value"
        value = fold(value, keep_case=True)
    else:
        test = "regexp_full_match(@, $value)"
        value = "(?i)" * ignores_case + _CLASSES.sub(_in_any_script, value)
    marks = ["PUNCT"] if attribute == "pos" else list(_MARKS)
    try:
        taken = session.execute(
            f"from unnest($marks) as marks (mark) where {test.replace('@', 'mark')}",
            marks=marks,
            value=value,
        )
    except QueryError as error:
        query.refuse(place, f"that is no regular expression ({str(error).splitlines()[0]}).")
    if 0 < len(taken) < len(marks):
        _log.warning("The index does not tell punctuation marks apart: %r is any mark.", typed)
    own, text = _COLUMNS[attribute]
    if attribute == "lemma" and settings.normalize == "lemma":
        own = "if(lemma > 0, lemma, word)"
    ids = (
        f"with spelt as (select id from _collodb.words where {test.replace('@', text)}) "
        "from spelt union all "
        "select id from _collodb.words where bare != id and bare in (from spelt)"
    )
    sql = f"if(word = 0, {bool(taken)}, {own} in ({ids}))"
    return sql.replace("$value", f"$value_{nth}"), value


def _is_counted(session: Session, word: str) -> bool:
    return bool(
        len(session.execute("from _collodb.words where word = $word and freq > 0", word=word))
    )


def _in_any_script(piece: re.Match[str]) -> str:
    """RE2 takes only ASCII for \\w."""
    return r"[\pL\pM\pN_]" if piece[0] == r"\w" else piece[0].replace(r"\w", r"\pL\pM\pN_")

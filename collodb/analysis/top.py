"""`top`: whichever kind of ranking its options ask for."""

import pyarrow as pa

from collodb.analysis import ranking
from collodb.errors import UsageError
from collodb.storage.session import Session


def top(session: Session, options: ranking.Ranking) -> pa.Table:
    if options.relation is not None:
        from collodb.analysis import sketches

        _refuse(options, "--relation", window=options.window, alpha=options.alpha)
        floor, limit = options.min_freq, options.limit
        return sketches.top(
            session,
            options.relation,
            options.word,
            options.measure,
            floor,
            limit,
            options.all_words,
        )
    if options.window is not None:
        from collodb.analysis import windows

        _refuse(options, "--window")
        return windows.top_pairs(session, options, options.window)
    return ranking.top(session, options)


def _refuse(options: ranking.Ranking, chosen: str, **others: object) -> None:
    if options.n != 2:
        raise UsageError(f"{chosen} ranks pairs of words. Leave out -n {options.n}.")
    names = ("kind", "pos", "min_docs", "max_docs")
    for name, value in ({name: getattr(options, name) for name in names} | others).items():
        if value is not None:
            option = "--" + name.replace("_", "-")
            raise UsageError(f"{chosen} cannot be combined with {option}. Leave out {option}.")

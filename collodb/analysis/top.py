"""`top`: whichever kind of ranking its options ask for."""

from functools import partial

import pyarrow as pa

from collodb.analysis import ranking
from collodb.errors import UsageError
from collodb.storage.session import Session


def top(
    session: Session, options: ranking.Ranking, by: str | None, per: str | None, where: str | None
) -> pa.Table:
    """`where` narrows the periods of `by`. Without `by`, the session must already be narrowed."""
    if by is None and per is None:
        return _ranked(session, options)
    from collodb.analysis import periods

    periods.require_by(by, per)
    return periods.within_each(session, str(by), per, where, partial(_ranked, session, options))


def _ranked(session: Session, options: ranking.Ranking) -> pa.Table:
    if options.relation is not None:
        from collodb.analysis import sketches

        _refuse(options, "--relation", "window", "alpha")
        return sketches.top(session, options.relation, options)
    if options.window is not None:
        from collodb.analysis import windows

        _refuse(options, "--window")
        return windows.top_pairs(session, options, options.window)
    return ranking.top(session, options)


def _refuse(options: ranking.Ranking, chosen: str, *others: str) -> None:
    if options.n != 2:
        raise UsageError(f"{chosen} ranks pairs of words. Leave out -n {options.n}.")
    for name in ("kind", "pos", "min_docs", "max_docs", *others):
        if getattr(options, name) is not None:
            option = "--" + name.replace("_", "-")
            raise UsageError(f"{chosen} cannot be combined with {option}. Leave out {option}.")

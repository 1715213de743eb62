-- Log-likelihood of a trigram against the full independence of its three words, as in Text::NSP.
-- f1 counts the trigrams with its first word in first place, f12 with its first two, and so on.
create or replace macro llr_independent(freq, f1, f2, f3, f12, f13, f23, total) as
    case when least(
        freq, f12 - freq, f13 - freq, f23 - freq,
        f1 - f12 - f13 + freq, f2 - f12 - f23 + freq, f3 - f13 - f23 + freq,
        total - f1 - f2 - f3 + f12 + f13 + f23 - freq
    ) >= 0 and least(f1, f2, f3, total - greatest(f1, f2, f3)) > 0 then 2 * (
        _collodb.cell(freq, f1::double * f2 * f3 / total / total)
        + _collodb.cell(f12 - freq, f1::double * f2 * (total - f3) / total / total)
        + _collodb.cell(f13 - freq, f1::double * (total - f2) * f3 / total / total)
        + _collodb.cell(f23 - freq, (total - f1)::double * f2 * f3 / total / total)
        + _collodb.cell(f1 - f12 - f13 + freq, f1::double * (total - f2) * (total - f3) / total / total)
        + _collodb.cell(f2 - f12 - f23 + freq, (total - f1)::double * f2 * (total - f3) / total / total)
        + _collodb.cell(f3 - f13 - f23 + freq, (total - f1)::double * (total - f2) * f3 / total / total)
        + _collodb.cell(
            total - f1 - f2 - f3 + f12 + f13 + f23 - freq,
            (total - f1)::double * (total - f2) * (total - f3) / total / total
        )
    ) end;

select exists (
    from _collodb.sentences
    where regexp_matches(text, '\x{FDD0}[^\x{FDD0}]*\x{FDD0}[^\x{FDD0} ]+\x{FDD0}')
) as found;

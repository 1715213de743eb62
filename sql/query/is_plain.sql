-- Whether the loaded patterns test nothing but words, and take no punctuation.
select
    not exists (from temp.tests where coalesce(form, lemma, tag) is not null)
    and not exists (from temp.slots where has_gaps) as is_plain;

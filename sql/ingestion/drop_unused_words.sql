delete from _collodb.words
where id > 0 and freq = 0 and id not in (
    select unnest([form, lemma, tag]) from _collodb.analyses
    union all
    select bare from _collodb.words where freq > 0
    union all
    select unnest(list_concat(forms, lemmas, tags, relations))
    from _collodb.sentences
    where lemmas is not null or tags is not null or relations is not null
    union all
    select unnest(list_concat(words, forms, lemmas, tags, relations)) from _collodb.copies
);

-- A spelling that is no longer a stem itself must not keep the label that it had as one.
update _collodb.words set label = null where freq = 0 and label is not null;

-- Whether a word can carry a term in a language: it is no stop word, number, URL or mail address.
-- `is_whole` and `own` are the columns of `_collodb.own_stop_words`.
create or replace macro _collodb.is_content(language, word, listed_in, is_number, is_whole, own) as
    not (
        is_number
        or coalesce(not is_whole and language in listed_in, false)
        or list_contains(own, lower(word))
        or case when '''' in word then list_has_all(own, string_split(lower(word), '''')) else false end
        or case when '.' in word or '/' in word then regexp_matches(word, '://|^www\.|.@|\.[A-Za-z]{2,}/') else false end
    );

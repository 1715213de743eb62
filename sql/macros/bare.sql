-- A word without its elided function word, one of `heads`: l'état is état. One letter is a suffix.
create or replace macro _collodb.bare(word, heads) as
    case
        when '''' not in word then word
        when list_contains(heads, lower(split_part(word, '''', 1)))
            and length(word) > strpos(word, '''') + 1
            then word[strpos(word, '''') + 1:]
        else word
    end;

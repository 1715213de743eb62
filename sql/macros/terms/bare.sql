-- A word without its elided function word, one of `heads`: l'état is état.
-- A single letter after the apostrophe is an ending, not a word.
create or replace macro _collodb.bare(word, heads) as
    case
        when '''' not in word then word
        when list_contains(heads, lower(split_part(word, '''', 1)))
            and length(word) > strpos(word, '''') + 1
            then word[strpos(word, '''') + 1:]
        else word
    end;

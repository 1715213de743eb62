-- The rows of a relation of signed links that still stand, with their `relation` and `tag_name` as text.
-- `is_minor` marks a pronoun, number or the like where a word with a meaning of its own could stand.
create or replace macro _collodb.named_links(signed) as table
select
    standing.*,
    _collodb.relation_name(kind, preposition.word) as relation,
    tagged.word as tag_name,
    abs(kind) not in (4, 9)
        and tagged.word in ('PRON', 'DET', 'NUM', 'PART', 'AUX', 'SYM', 'ADP', 'SCONJ', 'CCONJ') as is_minor
from (
    select * exclude (freq), sum(freq) as times from query_table(signed) group by all having sum(freq) > 0
) as standing
join _collodb.words as preposition on preposition.id = marker
join _collodb.words as tagged on tagged.id = collocate_tag;

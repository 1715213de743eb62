-- The rows of a relation of signed links that still stand, with their `relation` and `tag_name` as
-- text. A word is minor if it is a pronoun, number or the like, where one with more meaning could
-- stand.
create or replace macro _collodb.named_links(signed) as table
with minor_tags as (
    select id from _collodb.words
    where word in ('PRON', 'DET', 'NUM', 'PART', 'AUX', 'SYM', 'ADP', 'SCONJ', 'CCONJ')
)

select
    standing.*,
    _collodb.relation_name(kind, preposition.word) as relation,
    tagged.word as tag_name,
    kind not in (4, 9) and collocate_tag in (from minor_tags) as is_minor,
    kind not in (-4, -9) and tag in (from minor_tags) as is_of_minor
from (
    select * exclude (freq) from query_table(signed) group by all having sum(freq) > 0
) as standing
join _collodb.words as preposition on preposition.id = marker
join _collodb.words as tagged on tagged.id = collocate_tag;

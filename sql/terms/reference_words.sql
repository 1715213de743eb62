-- How often each word occurs in a million, with its elided forms.
select
    coalesce(own.label, own.word) as term,
    1e6 * sum(kin.freq) / greatest(_collodb.total(), 1) as per_million
from _collodb.words as kin
join _collodb.words as own on own.id = kin.bare
where kin.freq > 0
group by coalesce(own.label, own.word);

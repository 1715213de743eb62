create or replace view terms as
select * exclude (w1, w2, w3, w4, w5) from _collodb.ranked_terms(2);

comment on view terms is
'One row a term of two or more words, seen twice or more, and no fragment.';
comment on column terms.term is 'The words, without a leading elided function word.';
comment on column terms.score is
'Its frequency, discounted as far as it is unlike a whole noun phrase.';

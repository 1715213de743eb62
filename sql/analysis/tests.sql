-- How many pairs could have been tested: distinct prefixes × distinct words.
select
    words::double
    * if($n = 2, words, (select count(*) from _collodb.counts(1) where n = $n - 1)) as tests
from (select count(*) as words from unigrams);

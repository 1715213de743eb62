-- The vocabulary and the mentions of the sentences `given`. `unseen` has the words that the corpus lacks.
create or replace temp table term_vocabulary as
with spoken as (
    select language, null as own_freq, words.*, null::double as familiarity
    from _collodb.words
    join used using (id)
    -- Unlike the join, this test reaches the scan, which then leaves the other words unread.
    where get_bit($is_used::blob::bit, least(id, $beyond)) = 1 and freq > 0
    union all by name
    select
        * exclude (is_listed), 0 as freq,
        regexp_full_match(word, '[\pN\pP]+') as is_number,
        if(is_listed, [language], null) as listed_in
    from unseen
)

from _collodb.term_words(spoken);

create or replace temp table term_mentions as
from _collodb.mentions(given, term_vocabulary);

-- Add a CQL query to the matcher's input.
insert into temp.slots select pattern, size, slot, test, true from branches;

-- Whatever a treebank says of a punctuation mark, all marks are one kind of token.
insert into temp.tests by name
select
    test, word, if(word > 0, form, null) as form, if(word > 0, lemma, null) as lemma,
    if(word > 0, tag, null) as tag
from temp.passed;

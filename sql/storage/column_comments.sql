-- The statements that describe each public column. A name means the same in every view, unless
-- the view's own file says otherwise.
with glossary (column_name, meaning) as (
    values
    ('doc_id', 'The id of the document.'),
    ('source', 'The file that the document came from, or stdin or python.'),
    ('tokens', 'The number of words in the document.'),
    ('metadata', 'The other fields of its row, as JSON.'),
    ('commit', 'The number of the commit.'),
    ('committed_at', 'When the commit was made, in UTC.'),
    ('added', 'Documents added.'),
    ('replaced', 'Documents replaced.'),
    ('removed', 'Documents removed.'),
    ('word', 'The word, folded as the tokenizer folds it.'),
    ('ngram', 'The words, joined by a space.'),
    ('words', 'The words, as a list.'),
    ('n', 'The number of words.'),
    ('freq', 'Occurrences: O.'),
    ('doc_freq', 'The number of documents that hold it.'),
    ('left_freq', 'Occurrences of the first n-1 words: L.'),
    ('right_freq', 'Occurrences of the last word: R.'),
    ('total', 'All word tokens, stop words included: N.'),
    ('kind', 'compositional if there is a function word inside, else open.'),
    ('expected', 'E = L·R/N.'),
    ('t_score', '(O-E)/√O.'),
    ('z_score', '(O-E)/√E.'),
    ('chi2', 'Pearson''s χ², negative when O < E.'),
    ('llr', 'Dunning''s log-likelihood ratio, negative when O < E.'),
    ('oe_ratio', 'O/E, which some texts call the odds ratio.'),
    ('odds_ratio', 'The cross-product ratio, with 0.5 added to each cell.'),
    ('pmi', 'log2(O/E).'),
    ('mi3', 'log2(O³/E).'),
    ('npmi', 'ln(O/E) / ln(N/O).'),
    ('dice', '2·O/(L+R).'),
    ('log_dice', '14 + log2(dice).'),
    ('delta_p', 'P(last word given the prefix) - P(last word given no prefix).'),
    ('delta_p_back', 'P(prefix given the last word) - P(prefix given another word).'),
    ('p_llr', 'The χ² tail of llr.'),
    ('p_chi2', 'The χ² tail of chi2.'),
    ('p_t', 'The normal right tail of t_score.'),
    ('p_fisher', 'The exact hypergeometric right tail.'),
    ('log10_p_llr', 'log10 of p_llr, finite where that underflows.'),
    ('log10_p_chi2', 'log10 of p_chi2, finite where that underflows.'),
    ('log10_p_t', 'log10 of p_t, finite where that underflows.'),
    ('log10_p_fisher', 'log10 of p_fisher, finite where that underflows.')
)

select format(
    'comment on column {}.{} is ''{}'';', table_name, column_name, replace(meaning, '''', '''''')
)
from duckdb_columns()
join glossary using (column_name)
where database_name = current_database() and schema_name = 'main' and comment is null
    and table_name in (select unnest(?));

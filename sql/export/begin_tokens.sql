create or replace temp table gathered_tokens (
    doc_id varchar,
    sentences struct(
        form varchar, lemma varchar, tag varchar, space_after boolean, head integer, relation varchar
    )[][]
);

insert into _collodb.settings
select
    $max_n, $keep_case, $normalize, $language, $keep_markup, $distinct_sentences, $annotate, $root,
    $relative_root, $text_fields, $id_field, $field_types, $stopwords, $extra_stopwords,
    coalesce((select definitions from _collodb.settings), '');

delete from _collodb.settings where rowid < (select max(rowid) from _collodb.settings);

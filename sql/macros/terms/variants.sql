-- The forms of a concept other than the one that is shown.
create or replace macro _collodb.variants(forms, term) as
    list_sort(list_filter(list_distinct(forms), lambda form: form != term));

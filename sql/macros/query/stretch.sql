-- A slice of a list. DuckDB's own would first copy the whole list for each row that shares it.
create or replace macro _collodb.stretch(items, first_nth, last_nth) as
    case when items is not null then
        list_transform(range(first_nth, least(last_nth, len(items)) + 1), lambda nth: items[nth])
    end;

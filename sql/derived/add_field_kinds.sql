merge into _collodb.field_kinds as stored
using (select unnest($fields) as field, unnest($kinds) as kind, unnest($counts) as documents) as change
using (field, kind)
when matched and stored.documents + change.documents = 0 then delete
when matched then update set documents = stored.documents + change.documents
when not matched then insert;

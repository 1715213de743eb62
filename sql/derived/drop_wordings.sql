insert into temp.touched
select digest from _collodb.wordings semi join temp.leaving using (doc) where not is_copy;

delete from _collodb.wordings where doc in (select doc from temp.leaving);

delete from _collodb.copies where doc in (select doc from temp.leaving);

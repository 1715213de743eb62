insert into temp.leaving select doc, tokens from temp.dropped where is_gone;

select count(*) as removed from temp.dropped where is_gone;

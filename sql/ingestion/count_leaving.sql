select count(*) as documents from temp.leaving;

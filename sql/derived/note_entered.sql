create or replace temp table entered as select doc from described;

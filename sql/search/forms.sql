-- The words that are counted for the forms `spelt`, each with that spelling.
select distinct analyses.word as id, spelt.word
from _collodb.analyses
join spelt on spelt.id = analyses.form
where analyses.word != analyses.form;

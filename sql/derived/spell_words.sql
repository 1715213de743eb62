select word from _collodb.words semi join wanted using (id) order by id;

insert into _collodb.mentions select source, doc_id from mentioned except from _collodb.mentions;

select place, id from wanted join _collodb.words using (word);

select (from _collodb.language) as language, (select list(word) from stopwords) as stopwords;

from stopwords order by word;

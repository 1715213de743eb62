"""Rankings, collocates, concordances, comparisons and trends."""

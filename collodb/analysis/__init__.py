"""Rankings, collocates, concordances, comparisons and plots."""

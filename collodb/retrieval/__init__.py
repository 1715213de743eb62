"""Terms, keyphrases, tagging, search and exports."""

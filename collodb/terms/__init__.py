"""Terms, keyphrases and tagging."""

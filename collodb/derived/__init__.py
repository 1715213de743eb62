"""What is derived from the documents, and kept exact by each commit."""

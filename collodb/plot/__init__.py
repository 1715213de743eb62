"""Pictures of rankings, collocates and trends."""

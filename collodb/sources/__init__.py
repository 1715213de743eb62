"""Files and frames to batches of documents."""

"""From sources to commits: identity, sync, watching, merging and clusters."""

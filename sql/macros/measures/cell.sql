-- One cell's share of a log-likelihood ratio: O·ln(O/E), and 0 for an empty cell.
create or replace macro _collodb.cell(observed, predicted) as
    observed * ln(greatest(observed / predicted, 1e-300));

-- One cell's share of a log-likelihood ratio: O·ln(O/E), and 0 for an empty cell.
create or replace macro _collodb.cell(observed, predicted) as
    case when observed > 0 then observed * ln(observed / predicted) else 0 end;

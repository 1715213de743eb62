-- ln(O/E) / ln(N/O) (Bouma 2009).
create or replace macro npmi(freq, left_freq, right_freq, total) as
    case when freq > 0 and freq < total then
        pmi(freq, left_freq, right_freq, total) / log2(total::double / freq)
    end;

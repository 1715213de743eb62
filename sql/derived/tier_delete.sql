delete from _collodb.base where $run = 0 and n = $n and _collodb.in_slice(w1, w2, $low, $high);
delete from _collodb.recent where run >= $run and n = $n and _collodb.in_slice(w1, w2, $low, $high);
delete from _collodb.pending where n = $n and _collodb.in_slice(w1, w2, $low, $high);

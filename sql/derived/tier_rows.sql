select w1, w2, w3, w4, w5, freq, doc_freq
from _collodb.parts()
where run >= $run and n = $n and _collodb.in_slice(w1, w2, $low, $high);

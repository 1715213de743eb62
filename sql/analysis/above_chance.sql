-- A frequency list is complete, while a ranking by association has only what attracts.
from rated where $by_count or freq > expected(freq, left_freq, right_freq, total)

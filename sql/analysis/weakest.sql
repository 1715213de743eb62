-- Of each phrase's splits, the one that scores lowest. It is listed even if it is below chance.
from rated
qualify row_number() over (partition by w1, w2, w3, w4, w5 order by statistic, split desc) = 1

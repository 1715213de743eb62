-- The word ids of each `listed` term as it is most often counted.
select first([w1, w2, w3, w4, w5][:n] order by freq desc, is_elided) as ids
from listed join term_forms using (concept, term)
group by "row"
order by "row";

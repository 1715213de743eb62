-- High for a pair that attracts, lies apart, and keeps its distance (after Smadja 1993).
-- At random, distances from 1 to `reach` have a variance of (reach² - 1) / 12.
create or replace macro spread(attraction, mean_offset, sd_offset, reach) as
    case when reach > 1 then
        greatest(attraction, 0)
        * least(mean_offset - 1, 1)
        * (1 - sd_offset * sd_offset * 12 / (reach * reach - 1))
    end;

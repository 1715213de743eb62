-- The sample standard deviation, from sums of integers, so that no order of rows can change it.
create or replace macro _collodb.deviation(size, summed, squared) as
    case when size > 1 then
        sqrt((size::hugeint * squared - summed::hugeint * summed) / (size::double * (size - 1)))
    end;

-- Derived from TPC-H Q6: Forecasting revenue change
select sum(l_extendedprice * l_discount) as revenue
from lineitem
where l_shipdate >= date '${start}'
  and l_shipdate < date '${end}'
  and l_discount between ${lowest_discount} and ${highest_discount}
  and l_quantity < ${quantity}

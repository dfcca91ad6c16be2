-- Derived from TPC-H Q5: Local supplier volume
select n_name, sum(l_extendedprice * (1 - l_discount)) as revenue
from customer, orders, lineitem, supplier, nation, region
where c_custkey = o_custkey
  and l_orderkey = o_orderkey
  and l_suppkey = s_suppkey
  and c_nationkey = s_nationkey
  and s_nationkey = n_nationkey
  and n_regionkey = r_regionkey
  and r_name = '${region}'
  and o_orderdate >= date '${start}'
  and o_orderdate < date '${end}'
group by n_name
order by revenue desc

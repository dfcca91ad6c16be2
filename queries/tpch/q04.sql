-- Derived from TPC-H Q4: Order priority checking
select o_orderpriority, count(*) as order_count
from orders
where o_orderdate >= date '${start}'
  and o_orderdate < date '${end}'
  and exists (
    select *
    from lineitem
    where l_orderkey = o_orderkey
      and l_commitdate < l_receiptdate
  )
group by o_orderpriority
order by o_orderpriority

-- Derived from TPC-H RF2: Old sales
delete from lineitem where l_orderkey in (select orderkey from delete_keys);
delete from orders where o_orderkey in (select orderkey from delete_keys);

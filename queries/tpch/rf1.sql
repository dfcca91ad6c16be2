-- Derived from TPC-H RF1: New sales
insert into orders select * from new_orders;
insert into lineitem select * from new_lineitem;

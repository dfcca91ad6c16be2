delete from catalog_returns
where (cr_order_number, cr_item_sk) in (
  select cs_order_number, cs_item_sk
  from catalog_sales
  where cs_item_sk is not null
    and cs_sold_date_sk in (
      select d_date_sk
      from date_dim
      join s_delete on d_date between del_first_date and del_last_date));

delete from catalog_sales
where cs_sold_date_sk in (
  select d_date_sk
  from date_dim
  join s_delete on d_date between del_first_date and del_last_date);

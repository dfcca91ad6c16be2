delete from web_returns
where (wr_order_number, wr_item_sk) in (
  select ws_order_number, ws_item_sk
  from web_sales
  where ws_item_sk is not null
    and ws_sold_date_sk in (
      select d_date_sk
      from date_dim
      join s_delete on d_date between del_first_date and del_last_date));

delete from web_sales
where ws_sold_date_sk in (
  select d_date_sk
  from date_dim
  join s_delete on d_date between del_first_date and del_last_date);

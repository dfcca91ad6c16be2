delete from store_returns
where (sr_ticket_number, sr_item_sk) in (
  select ss_ticket_number, ss_item_sk
  from store_sales
  where ss_item_sk is not null
    and ss_sold_date_sk in (
      select d_date_sk
      from date_dim
      join s_delete on d_date between del_first_date and del_last_date));

delete from store_sales
where ss_sold_date_sk in (
  select d_date_sk
  from date_dim
  join s_delete on d_date between del_first_date and del_last_date);

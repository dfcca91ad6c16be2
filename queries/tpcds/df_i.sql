delete from inventory
where inv_date_sk in (
  select d_date_sk
  from date_dim
  join s_inventory_delete on d_date between idel_first_date and idel_last_date);

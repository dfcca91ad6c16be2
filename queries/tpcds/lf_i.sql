insert into inventory
select
  d_date_sk,
  i_item_sk,
  w_warehouse_sk,
  invn_qty_on_hand
from s_inventory
left join date_dim on d_date = invn_date
left join item on i_item_id = invn_item_id and i_rec_end_date is null
left join warehouse on w_warehouse_id = invn_warehouse_id;

insert into catalog_returns
select
  d_date_sk,
  t_time_sk,
  i_item_sk,
  refunded.c_customer_sk,
  refunded.c_current_cdemo_sk,
  refunded.c_current_hdemo_sk,
  refunded.c_current_addr_sk,
  returner.c_customer_sk,
  returner.c_current_cdemo_sk,
  returner.c_current_hdemo_sk,
  returner.c_current_addr_sk,
  cc_call_center_sk,
  cp_catalog_page_sk,
  sm_ship_mode_sk,
  w_warehouse_sk,
  r_reason_sk,
  cret_order_id,
  cret_return_qty,
  cret_return_amt,
  cret_return_tax,
  cast(cret_return_amt + cret_return_tax as decimal(7, 2)) as cr_return_amt_inc_tax,
  cret_return_fee,
  cret_return_ship_cost,
  cret_refunded_cash,
  cret_reversed_charge,
  cret_merchant_credit,
  cast(cret_return_amt + cret_return_tax + cret_return_fee
    - cret_refunded_cash - cret_reversed_charge - cret_merchant_credit as decimal(7, 2)) as cr_net_loss
from s_catalog_returns
left join date_dim on d_date = cret_return_date
left join time_dim on t_time = cret_return_time
left join item on i_item_id = cret_item_id and i_rec_end_date is null
left join reason on r_reason_id = cret_reason_id
left join customer refunded on refunded.c_customer_id = cret_return_customer_id
left join customer returner on returner.c_customer_id = cret_refund_customer_id
left join call_center on cc_call_center_id = cret_call_center_id and cc_rec_end_date is null
left join catalog_page on cp_catalog_page_id = cret_catalog_page_id
left join ship_mode on sm_ship_mode_id = cret_shipmode_id
left join warehouse on w_warehouse_id = cret_warehouse_id;

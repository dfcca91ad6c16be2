insert into web_returns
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
  wp_web_page_sk,
  r_reason_sk,
  wret_order_id,
  wret_return_qty,
  wret_return_amt,
  wret_return_tax,
  cast(wret_return_amt + wret_return_tax as decimal(7, 2)) as wr_return_amt_inc_tax,
  wret_return_fee,
  wret_return_ship_cost,
  wret_refunded_cash,
  wret_reversed_charge,
  wret_account_credit,
  cast(wret_return_amt + wret_return_tax + wret_return_fee
    - wret_refunded_cash - wret_reversed_charge - wret_account_credit as decimal(7, 2)) as wr_net_loss
from s_web_returns
left join date_dim on d_date = wret_return_date
left join time_dim on t_time = wret_return_time
left join item on i_item_id = wret_item_id and i_rec_end_date is null
left join reason on r_reason_id = wret_reason_id
left join customer refunded on refunded.c_customer_id = wret_return_customer_id
left join customer returner on returner.c_customer_id = wret_refund_customer_id
left join web_page on wp_web_page_id = wret_web_page_id and wp_rec_end_date is null;

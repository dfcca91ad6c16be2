insert into store_returns
select
  d_date_sk,
  t_time_sk,
  i_item_sk,
  c_customer_sk,
  c_current_cdemo_sk,
  c_current_hdemo_sk,
  c_current_addr_sk,
  s_store_sk,
  r_reason_sk,
  sret_ticket_number,
  sret_return_qty,
  sret_return_amt,
  sret_return_tax,
  cast(sret_return_amt + sret_return_tax as decimal(7, 2)) as sr_return_amt_inc_tax,
  sret_return_fee,
  sret_return_ship_cost,
  sret_refunded_cash,
  sret_reversed_charge,
  sret_store_credit,
  cast(sret_return_amt + sret_return_tax + sret_return_fee
    - sret_refunded_cash - sret_reversed_charge - sret_store_credit as decimal(7, 2)) as sr_net_loss
from s_store_returns
left join date_dim on d_date = sret_return_date
left join time_dim on t_time = sret_return_time
left join item on i_item_id = sret_item_id and i_rec_end_date is null
left join reason on r_reason_id = sret_reason_id
left join customer on c_customer_id = sret_customer_id
left join store on s_store_id = sret_store_id and s_rec_end_date is null;

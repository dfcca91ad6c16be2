insert into web_sales
select
  sold.d_date_sk,
  t_time_sk,
  shipped.d_date_sk,
  i_item_sk,
  payer.c_customer_sk,
  payer.c_current_cdemo_sk,
  payer.c_current_hdemo_sk,
  payer.c_current_addr_sk,
  recipient.c_customer_sk,
  recipient.c_current_cdemo_sk,
  recipient.c_current_hdemo_sk,
  recipient.c_current_addr_sk,
  wp_web_page_sk,
  web_site_sk,
  sm_ship_mode_sk,
  w_warehouse_sk,
  p_promo_sk,
  word_order_id,
  wlin_quantity,
  i_wholesale_cost,
  i_current_price,
  wlin_sales_price,
  cast((i_current_price - wlin_sales_price) * wlin_quantity as decimal(7, 2)) as ws_ext_discount_amt,
  cast(wlin_sales_price * wlin_quantity as decimal(7, 2)) as ws_ext_sales_price,
  cast(i_wholesale_cost * wlin_quantity as decimal(7, 2)) as ws_ext_wholesale_cost,
  cast(i_current_price * wlin_quantity as decimal(7, 2)) as ws_ext_list_price,
  cast(i_current_price * web_tax_percentage as decimal(7, 2)) as ws_ext_tax,
  wlin_coupon_amt,
  cast(wlin_ship_cost * wlin_quantity as decimal(7, 2)) as ws_ext_ship_cost,
  cast(wlin_sales_price * wlin_quantity - wlin_coupon_amt as decimal(7, 2)) as ws_net_paid,
  cast((wlin_sales_price * wlin_quantity - wlin_coupon_amt) * (1 + web_tax_percentage) as decimal(7, 2)) as ws_net_paid_inc_tax,
  -- The specification subtracts the cost here, where the catalog channel adds the shipping.
  cast(wlin_sales_price * wlin_quantity - wlin_coupon_amt - i_wholesale_cost * wlin_quantity as decimal(7, 2)) as ws_net_paid_inc_ship,
  cast(wlin_sales_price * wlin_quantity - wlin_coupon_amt + wlin_ship_cost * wlin_quantity + i_current_price * web_tax_percentage as decimal(7, 2)) as ws_net_paid_inc_ship_tax,
  cast(wlin_sales_price * wlin_quantity - wlin_coupon_amt - i_wholesale_cost * wlin_quantity as decimal(7, 2)) as ws_net_profit
from s_web_order
join s_web_order_lineitem on wlin_order_id = word_order_id
left join date_dim sold on sold.d_date = word_order_date
left join date_dim shipped on shipped.d_date = wlin_ship_date
left join time_dim on t_time = word_order_time
left join customer payer on payer.c_customer_id = word_bill_customer_id
left join customer recipient on recipient.c_customer_id = word_ship_customer_id
left join ship_mode on sm_ship_mode_id = word_ship_mode_id
left join warehouse on w_warehouse_id = wlin_warehouse_id
left join item on i_item_id = wlin_item_id and i_rec_end_date is null
left join promotion on p_promo_id = wlin_promotion_id
left join web_site on web_site_id = word_web_site_id and web_rec_end_date is null
left join web_page on wp_web_page_id = wlin_web_page_id and wp_rec_end_date is null;

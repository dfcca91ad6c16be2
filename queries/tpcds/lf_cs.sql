insert into catalog_sales
select
  sold.d_date_sk,
  t_time_sk,
  shipped.d_date_sk,
  payer.c_customer_sk,
  payer.c_current_cdemo_sk,
  payer.c_current_hdemo_sk,
  payer.c_current_addr_sk,
  recipient.c_customer_sk,
  recipient.c_current_cdemo_sk,
  recipient.c_current_hdemo_sk,
  recipient.c_current_addr_sk,
  cc_call_center_sk,
  cp_catalog_page_sk,
  sm_ship_mode_sk,
  w_warehouse_sk,
  i_item_sk,
  p_promo_sk,
  cord_order_id,
  clin_quantity,
  i_wholesale_cost,
  i_current_price,
  clin_sales_price,
  cast((i_current_price - clin_sales_price) * clin_quantity as decimal(7, 2)) as cs_ext_discount_amt,
  cast(clin_sales_price * clin_quantity as decimal(7, 2)) as cs_ext_sales_price,
  cast(i_wholesale_cost * clin_quantity as decimal(7, 2)) as cs_ext_wholesale_cost,
  cast(i_current_price * clin_quantity as decimal(7, 2)) as cs_ext_list_price,
  cast(i_current_price * cc_tax_percentage as decimal(7, 2)) as cs_ext_tax,
  clin_coupon_amt,
  cast(clin_ship_cost * clin_quantity as decimal(7, 2)) as cs_ext_ship_cost,
  cast(clin_sales_price * clin_quantity - clin_coupon_amt as decimal(7, 2)) as cs_net_paid,
  cast((clin_sales_price * clin_quantity - clin_coupon_amt) * (1 + cc_tax_percentage) as decimal(7, 2)) as cs_net_paid_inc_tax,
  cast(clin_sales_price * clin_quantity - clin_coupon_amt + clin_ship_cost * clin_quantity as decimal(7, 2)) as cs_net_paid_inc_ship,
  cast(clin_sales_price * clin_quantity - clin_coupon_amt + clin_ship_cost * clin_quantity + i_current_price * cc_tax_percentage as decimal(7, 2)) as cs_net_paid_inc_ship_tax,
  cast(clin_sales_price * clin_quantity - clin_coupon_amt - i_wholesale_cost * clin_quantity as decimal(7, 2)) as cs_net_profit
from s_catalog_order
join s_catalog_order_lineitem on clin_order_id = cord_order_id
left join date_dim sold on sold.d_date = cord_order_date
left join date_dim shipped on shipped.d_date = clin_ship_date
left join time_dim on t_time = cord_order_time
left join customer payer on payer.c_customer_id = cord_bill_customer_id
left join customer recipient on recipient.c_customer_id = cord_ship_customer_id
left join ship_mode on sm_ship_mode_id = cord_ship_mode_id
left join warehouse on w_warehouse_id = clin_warehouse_id
left join item on i_item_id = clin_item_id and i_rec_end_date is null
left join promotion on p_promo_id = clin_promotion_id
left join call_center on cc_call_center_id = cord_call_center_id and cc_rec_end_date is null
left join catalog_page
  on cp_catalog_number = clin_catalog_number and cp_catalog_page_number = clin_catalog_page_number;

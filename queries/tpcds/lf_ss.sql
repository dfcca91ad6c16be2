insert into store_sales
select
  d_date_sk,
  t_time_sk,
  i_item_sk,
  c_customer_sk,
  c_current_cdemo_sk,
  c_current_hdemo_sk,
  c_current_addr_sk,
  s_store_sk,
  p_promo_sk,
  purc_purchase_id,
  plin_quantity,
  i_wholesale_cost,
  i_current_price,
  plin_sale_price,
  cast((i_current_price - plin_sale_price) * plin_quantity as decimal(7, 2)) as ss_ext_discount_amt,
  cast(plin_sale_price * plin_quantity as decimal(7, 2)) as ss_ext_sales_price,
  cast(i_wholesale_cost * plin_quantity as decimal(7, 2)) as ss_ext_wholesale_cost,
  cast(i_current_price * plin_quantity as decimal(7, 2)) as ss_ext_list_price,
  cast(i_current_price * s_tax_percentage as decimal(7, 2)) as ss_ext_tax,
  plin_coupon_amt,
  cast(plin_sale_price * plin_quantity - plin_coupon_amt as decimal(7, 2)) as ss_net_paid,
  cast((plin_sale_price * plin_quantity - plin_coupon_amt) * (1 + s_tax_percentage) as decimal(7, 2)) as ss_net_paid_inc_tax,
  cast(plin_sale_price * plin_quantity - plin_coupon_amt - i_wholesale_cost * plin_quantity as decimal(7, 2)) as ss_net_profit
from s_purchase
join s_purchase_lineitem on plin_purchase_id = purc_purchase_id
left join date_dim on d_date = purc_purchase_date
left join time_dim on t_time = purc_purchase_time
left join customer on c_customer_id = purc_customer_id
left join store on s_store_id = purc_store_id and s_rec_end_date is null
left join item on i_item_id = plin_item_id and i_rec_end_date is null
left join promotion on p_promo_id = plin_promotion_id;

type: clickhouse
# Any of ClickHouse's query-level settings. All are recorded with the results.
settings:
  # Standard SQL. With ClickHouse's defaults, these cases return other rows or fail.
  # Outer joins, ROLLUP and aggregates of no rows return NULL instead of 0 or ''.
  join_use_nulls: 1
  group_by_use_nulls: 1
  aggregate_functions_null_for_empty: 1
  # A cast of NULL is NULL.
  cast_keep_nullable: 1
  # Set operations remove duplicates.
  union_default_mode: DISTINCT
  intersect_default_mode: DISTINCT
  except_default_mode: DISTINCT
  # In WHERE and in expressions, a name is the table's column, not an output column.
  prefer_column_name_to_alias: 1
  joined_subquery_requires_alias: 0
  # The branches of CASE and UNION get a common type, not a Variant.
  use_variant_as_common_type: 0
  # Date functions accept dates before 1970.
  enable_extended_results_for_datetime_functions: 1

  # Disabled, so that a repeated query reads from storage instead of ClickHouse's caches.
  use_query_cache: 0
  use_query_condition_cache: 0
  use_cache_for_count_from_files: 0
  use_parquet_metadata_cache: 0
  use_iceberg_metadata_files_cache: 0
  use_page_cache_for_object_storage: 0
  enable_filesystem_cache: 0

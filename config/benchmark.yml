# Defaults for a run. These options override it: -p sf=, -wi, -i and --results-dir.
scale_factor: 1
# Executions of each query. Write benchmarks run once unless -wi or -i is given.
# auto warms up until the times stop falling; a number is the exact count.
warmup_runs: auto
# auto is 3, or 2 in each round of --precision with DuckDB and the Python engines.
benchmark_runs: auto
result_dir: results
# The price of the machine, for the cost column. The alternative is cost_per_vcore_hour.
# cost_per_hour: 0.68
# The engine that computes the answers that are not shipped. See docs/data.md.
reference_engine: duckdb

"""The untimed work on a user's table in place, with TPC-H's lineitem at SF 1 as that table."""

from .overhead import get_untimed_seconds
from .timing import create_scratch_directory, print_ratio, run_lakemark

NAMESPACE = "lakemark_tpch_sf1_generator"
PATHS_BY_FORMAT = {
    "ducklake": f"{NAMESPACE}.ducklake",
    "iceberg": f"{NAMESPACE}/lineitem",
    "delta": f"{NAMESPACE}/lineitem",
}


def measure_in_place(_round_count: int) -> None:
    owner = create_scratch_directory("table-owner")
    for table_format, path in PATHS_BY_FORMAT.items():
        run_lakemark(owner, f"TpchAnalytical.q06 --writer generator -p catalog={table_format}")
        directory = create_scratch_directory("own-tables")
        table = owner / "work" / "lakes" / table_format / path
        (directory / "suite.yml").write_text(f"tables:\n  lineitem: {table}\nqueries: sql\n")
        (directory / "sql").mkdir()
        (directory / "sql" / "q06.sql").write_text(run_lakemark(owner, "sql tpch 6").output)
        first, repeated, copied = (
            get_untimed_seconds(
                directory, run_lakemark(directory, f"--suite suite.yml -p catalog={catalog}")
            )
            for catalog in ("source", "source", "ducklake")
        )
        label = f"{table_format} in place: untimed"
        print_ratio(f"{label}, with confirmation / limit", first, 30, "s", 1)
        print_ratio(f"{label}, repeated / with a new copy", repeated, copied, "s", 0.5)

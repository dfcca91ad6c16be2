"""A session on a Spark Connect server. Errors never contain the parameters of its URL."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from pyspark.errors import PySparkValueError
from pyspark.sql.connect.client.core import DefaultChannelBuilder
from pyspark.sql.connect.client.retries import DefaultPolicy
from pyspark.sql.connect.dataframe import DataFrame
from pyspark.sql.connect.plan import SQL, CachedRelation, SubqueryAlias
from pyspark.sql.connect.session import SparkSession


class SparkConnectError(Exception):
    pass


class Connection:
    def __init__(self, address: str, settings: Mapping[str, str]) -> None:
        try:
            channel = DefaultChannelBuilder(address)
        except PySparkValueError, ValueError:
            # PySpark's message would quote the address.
            raise SparkConnectError(
                "remote must look like sc://host:port/;key=value;key=value,"
                " with %3D for each = and %3B for each ; in a value"
            ) from None
        self._request_count = 0
        self._idle_callback: Callable[[], None] | None = None
        # After 30 idle minutes gRPC would disconnect, and the embedded server's port is closed.
        channel.setChannelOption("grpc.client_idle_timeout_ms", 2**31 - 1)
        # Parameters that PySpark does not know become headers, which often carry a key.
        self._secrets = [channel.token, *(value for _, value in channel.metadata())]
        with self._redact_secrets():
            self._spark = SparkSession(channel)
            # By default a server that is down is retried for ten minutes.
            self._spark.client.set_retry_policies([DefaultPolicy(max_retries=3)])
            for key, value in settings.items():
                self._spark.conf.set(key, value)

    def run(self, sql: str, frames: Mapping[str, Any] | None = None) -> Any:
        """Returns all rows, as a pyarrow.Table. `frames` are unresolved relations, by name."""
        with self._track_request():
            # toArrow() would make the server analyze the query once more, for its schema.
            return self._create_frame(sql, frames or {})._to_table()[0]

    def _create_frame(self, sql: str, frames: Mapping[str, Any]) -> Any:
        if not frames:
            return self._spark.sql(sql)
        # SparkSession.sql does the same for its keyword arguments, but under random names.
        aliases = [SubqueryAlias(frame._plan, name) for name, frame in frames.items()]
        client = self._spark.client
        _, properties, _ = client.execute_command(SQL(sql, [], {}, aliases).command(client))
        return DataFrame(CachedRelation(properties["sql_command_result"]), self._spark)

    def create_view(self, name: str, read: Callable[[Any], Any]) -> Any:
        """Registers and returns the frame that `read` makes from a DataFrameReader."""
        with self._track_request():
            frame = read(self._spark.read)
            frame.createOrReplaceTempView(name)
            return frame

    def parse_query(self, sql: str) -> None:
        """Parses the query `sql` on the server without running it. Other statements would run."""
        with self._track_request():
            self._spark.sql(sql)

    def query_string(self, sql: str, frames: Mapping[str, Any] | None = None) -> str:
        return str(self.run(sql, frames)[0][0].as_py())

    def create_parquet_view(self, name: str, addresses: list[str]) -> None:
        self.create_view(name, lambda reader: reader.parquet(*addresses))

    def create_csv_view(self, name: str, columns: str, address: str) -> None:
        self.create_view(
            name, lambda reader: reader.csv(address, schema=columns, header=True, escape='"')
        )

    def interrupt(self) -> None:
        """Cancels this session's operations, which outlive a disconnected client."""
        with self._redact_secrets():
            self._spark.interruptAll()

    def call_when_idle(self, callback: Callable[[], None] | None) -> None:
        """Calls `callback` once no request is in progress. None removes a pending callback."""
        self._idle_callback = callback
        if callback and self._request_count == 0:
            callback()

    def close(self) -> None:
        self._spark.stop()

    @contextmanager
    def _track_request(self) -> Iterator[None]:
        self._request_count += 1
        try:
            with self._redact_secrets():
                yield
        finally:
            self._request_count -= 1
            self.call_when_idle(self._idle_callback)

    @contextmanager
    def _redact_secrets(self) -> Iterator[None]:
        try:
            yield
        except MemoryError:
            raise
        except Exception as error:
            message = str(error)
            for secret in filter(None, self._secrets):
                message = message.replace(secret, "***")
            raise SparkConnectError(message) from None

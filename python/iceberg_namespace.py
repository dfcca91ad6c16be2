"""Iceberg tables through PyIceberg: in a REST catalog, or at a metadata file."""

from pyiceberg.catalog.rest import RestCatalog
from pyiceberg.table import StaticTable, Table

from adapter import S3, Namespace, Source

PYICEBERG = "PyIceberg"

# The properties that have the same key in PyIceberg and in Iceberg's Java library.
_SHARED_PROPERTY_KEYS = (
    "uri",
    "warehouse",
    "token",
    "credential",
    "oauth2-server-uri",
    "scope",
    "client.region",
    "s3.endpoint",
    "s3.access-key-id",
    "s3.secret-access-key",
)


def open_source(source: Source) -> Table:
    """Reads the pinned metadata file of `source`, without a catalog."""
    properties = _get_s3_properties(source.s3) if source.s3 else {}
    return StaticTable.from_metadata(source.metadata_file, properties)


def _get_s3_properties(s3: S3) -> dict[str, str]:
    properties = {
        "s3.region": s3.region,
        "s3.force-virtual-addressing": str(not s3.path_style).lower(),
        "s3.endpoint": s3.endpoint,
        "s3.access-key-id": s3.key_id,
        "s3.secret-access-key": s3.secret,
        "s3.session-token": s3.session_token,
    }
    return {key: value for key, value in properties.items() if value is not None}


class IcebergNamespace:
    def __init__(self, namespace: Namespace) -> None:
        if namespace.catalog.get("rest.auth.type") == "sigv4":
            raise ValueError("Python engines cannot use a catalog that needs SigV4 signatures.")
        properties = {
            key: namespace.catalog[key] for key in _SHARED_PROPERTY_KEYS if key in namespace.catalog
        }
        if namespace.s3:
            properties.update(_get_s3_properties(namespace.s3))
            # By default, PyIceberg requests vended credentials from the catalog.
            properties["header.X-Iceberg-Access-Delegation"] = ""
        self._catalog = RestCatalog("lakemark", **properties)
        self._name = namespace.root

    def open_table(self, table: str) -> Table:
        """Loads the current version of `table`, which costs one catalog request."""
        loaded: Table = self._catalog.load_table((self._name, table))
        return loaded

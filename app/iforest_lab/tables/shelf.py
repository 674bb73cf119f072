"""Tables opened from the command line or a script. Only a link with the token can reach one."""

import secrets
from urllib.parse import urlencode

from iforest_lab.tables.table import Table

_tables: dict[str, Table] = {}


def put(table: Table, settings: dict[str, str]) -> str:
    """The link that opens this table."""
    token = secrets.token_urlsafe(24)
    _tables[token] = table
    return "?" + urlencode({"lesson": "explain", **settings, "table": token})


def take(token: str) -> Table | None:
    return _tables.get(token)

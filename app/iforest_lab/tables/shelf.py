"""Tables opened from the command line or a script. Only a link with the token can reach one."""

import secrets

from iforest_lab.tables.table import Table

_tables: dict[str, Table] = {}


def put(table: Table) -> dict[str, str]:
    """The fields of the link that opens this table."""
    token = secrets.token_urlsafe(24)
    _tables[token] = table
    return {"lesson": "explain", "table": token}


def take(token: str) -> Table | None:
    return _tables.get(token)

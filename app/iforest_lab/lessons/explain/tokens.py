"""Tables opened from the command line or a script. Only a link with the token can reach one."""

import secrets

from iforest_lab.findings.case import Case

_cases: dict[str, Case] = {}


def link_to_case(case: Case, token: str = "") -> dict[str, str]:
    """Keep the case for as long as Python runs, and give the fields of the link that opens it."""
    token = token or secrets.token_urlsafe(24)
    _cases[token] = case
    return {"lesson": "explain", "table": token}


def case_with(token: str) -> Case | None:
    return _cases.get(token)

"""The Isolation Forest Lab: lessons in the browser, on the `iforest` library.

docs/architecture.md has a map of this package.
"""

# Panel takes a second to import, and only `lesson` has a use for it.
lazy from iforest_lab.serving.embedding import lesson
lazy from iforest_lab.serving.found import explain, show

__all__ = ["explain", "lesson", "show"]

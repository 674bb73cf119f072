"""The Isolation Forest Lab: lessons in the browser, on the `iforest` library."""

"""The lab on a server, for a class, and in a notebook."""

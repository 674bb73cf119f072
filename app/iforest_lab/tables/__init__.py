"""Users' own tables: a file as people save it, or a data frame, as columns with roles."""

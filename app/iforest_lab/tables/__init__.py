"""Users' own tables: reading them as people save them, and writing the results."""

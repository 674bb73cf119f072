"""Your own table: which rows stand out, why, and how sure that is."""

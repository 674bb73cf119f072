"""What the forest finds in a table, in words. The lesson and the commands both call `analyse`."""

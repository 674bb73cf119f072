"""What the forest finds in a table, in words: for the lesson, the report and the commands alike."""

"""What surrounds any lesson: its base classes, links, templates, and the page that shows it."""

"""From depth to score."""

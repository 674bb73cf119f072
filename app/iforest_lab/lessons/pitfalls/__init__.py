"""Common beliefs, each put to the test."""

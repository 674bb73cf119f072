"""The lab as a static site, whose Python runs in the visitor's browser."""

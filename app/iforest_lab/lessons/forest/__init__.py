"""One tree is luck, a hundred are evidence."""

"""The idea in 90 seconds, with no formula and no term of art."""

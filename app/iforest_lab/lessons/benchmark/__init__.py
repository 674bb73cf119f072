"""The paper's Table 3, rerun."""

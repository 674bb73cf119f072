"""A lecture as a row of scenes, which a clicker goes through from lesson to lesson."""

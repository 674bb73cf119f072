"""What a lecturer and a class share: the scene, the votes and the class's forest."""

"""Redis. This package moves bytes, and knows nothing of what they mean."""

"""HTTP: reading requests, calling an action, and writing the answer."""

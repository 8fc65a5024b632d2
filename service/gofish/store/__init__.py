"""Repositories: they take and return domain objects, and keep them in Redis."""

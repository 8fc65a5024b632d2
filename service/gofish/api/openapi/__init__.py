"""The OpenAPI document, written from the same declarations that serve the requests."""

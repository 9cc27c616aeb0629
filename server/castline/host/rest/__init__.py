"""The REST routes. Their docstrings are the OpenAPI page."""

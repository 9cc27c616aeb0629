"""The game file as it is written. The docstrings become the JSON Schema's descriptions, which editors show."""

"""The rules with which a client runs its own actor's skills ahead of the server.

docs/reference/predictor.md specifies them. The predictor is written once for each client, so whatever can be worked out
beforehand is worked out here.
"""

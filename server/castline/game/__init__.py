"""The game file: reading, checking, and compiling it into what runs."""

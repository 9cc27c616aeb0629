"""What the server and its clients must agree on. Internal: the stable form is the wire protocol itself."""

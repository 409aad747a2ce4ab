"""Controls, the parts that all pages share, and the server."""

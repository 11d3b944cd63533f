"""The web console. It calls the operations that a token may, and opens no item."""

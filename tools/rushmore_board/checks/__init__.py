"""`make lint` and `make test`."""

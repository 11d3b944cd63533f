"""`make bench` and `make profile`. docs/performance.md gives the method."""

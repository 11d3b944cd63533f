"""Other people's programs that a hospital has, on loopback, for tests, demos and the benchmark."""

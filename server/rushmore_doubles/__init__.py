"""Stand-ins for a device, for tests and attacks. `pip install .` leaves this package out."""

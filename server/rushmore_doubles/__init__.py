"""Stand-ins for devices and scanners, for tests and attacks. `pip install .` leaves them out."""

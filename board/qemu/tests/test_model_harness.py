"""The harness itself."""

import socket
from contextlib import closing

from model_harness import Link


def test_an_interrupt_that_arrives_with_a_reply_is_not_lost():
    near, far = socket.socketpair()
    with far, closing(Link(near)) as link:
        far.sendall(b"OK 1\nIRQ raise 108\n")
        assert next(link.ask("readl 0")) == "OK 1\n"
        far.sendall(b"OK 2\n")
        assert next(link.ask("readl 0")) == "IRQ raise 108\n"

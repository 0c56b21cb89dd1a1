"""Stands in for Cython: hands the work to warm_cython.py if that is running."""

import os
import socket
import sys

if "WARM_CYTHON" not in os.environ:
    os.execv(sys.executable, [sys.executable, "-m", "cython", *sys.argv[1:]])
with socket.socket(socket.AF_UNIX) as server:
    server.connect(os.environ["WARM_CYTHON"])
    socket.send_fds(server, [os.fsencode("\0".join([os.getcwd(), *sys.argv[1:]]))], [1, 2])
    sys.exit(server.recv(1) != b"\0")

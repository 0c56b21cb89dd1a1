"""Run a build with Cython started only once: warm_cython.py COMMAND...

Starting up is half of Cython's time on modules as small as ours. So this process starts it, and
forks a copy for each module. The build reaches it through cython_client.py.
"""

import gc
import importlib
import os
import shlex
import socket
import socketserver
import subprocess
import sys
import tempfile
import traceback
from pathlib import Path

from Cython.Compiler import Main

LAZY_MODULES = "Parsing Pipeline ParseTreeTransforms Optimize FlowControl ModuleNode CythonScope"


class Compilation(socketserver.BaseRequestHandler):
    def handle(self) -> None:
        message, streams, *_ = socket.recv_fds(self.request, 1 << 16, 2)
        folder, *sys.argv[1:] = os.fsdecode(message).split("\0")
        os.chdir(folder)
        os.dup2(streams[0], 1)
        os.dup2(streams[1], 2)
        status = 0
        try:
            Main.main(command_line=1)
        except SystemExit as stop:
            status = bool(stop.code)
        except Exception:
            traceback.print_exc()
            status = 1
        sys.stdout.flush()
        self.request.sendall(bytes([status]))


class Server(socketserver.ForkingMixIn, socketserver.UnixStreamServer):
    request_queue_size = 128


def main() -> None:
    gc.disable()  # each copy is short-lived
    for name in LAZY_MODULES.split():
        importlib.import_module(f"Cython.Compiler.{name}")
    client = [sys.executable, "-IS", str(Path(__file__).resolve().with_name("cython_client.py"))]
    with tempfile.TemporaryDirectory() as folder, Server(f"{folder}/s", Compilation) as server:
        settings = {"CYTHON": shlex.join(client), "WARM_CYTHON": f"{folder}/s"}
        build = subprocess.Popen(sys.argv[1:], env=os.environ | settings)
        server.timeout = 0.1
        while build.poll() is None:
            server.handle_request()
    sys.exit(build.returncode)


if __name__ == "__main__":
    main()

"""What Snakemake runs in place of `python SCRIPT`: `python -IS client.py SOCKET SCRIPT`.

It hands the script to the server, and ends as the job does. It imports little, so as to start fast.
"""

import marshal
import os
import socket
import sys


def hand_over(address: str, script: str) -> int:
    """Have the server at `address` run the `script`, and return its exit code."""
    with socket.socket(socket.AF_UNIX) as server:
        if server.connect_ex(address):  # the server has gone, and a job needs none
            os.execv(sys.executable, [sys.executable, script])
        try:
            socket.send_fds(server, [b"."], [0, 1, 2])
            server.sendall(marshal.dumps((os.getcwd(), dict(os.environ), script)))  # noqa: PTH109
            answer = server.recv(1)
        except ConnectionError, KeyboardInterrupt:
            answer = b""
    return answer[0] if answer else 1


if __name__ == "__main__":
    sys.exit(hand_over(*sys.argv[1:]))

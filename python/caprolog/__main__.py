"""The `caprolog` command."""

import signal
import sys

from ._native import run_command


def main() -> int:
    # The command handles Ctrl-C itself, from the state in which Python found it.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return run_command(["caprolog", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())

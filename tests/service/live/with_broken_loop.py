"""`heedful`, whose capture loop hangs at SIGUSR1 and whose core raises at SIGUSR2."""

import signal
import sys
import threading

from heedful.cli.main import main
from heedful.service import daemon
from heedful.service.speaker import Speaker


def hang(*_):
    daemon.STALLED_S = 1.0
    threading.Event().wait()


def fail(*_):
    raise RuntimeError("sabotage of the core")


if __name__ == "__main__":
    signal.signal(signal.SIGUSR1, lambda *_: setattr(Speaker, "capture", hang))
    signal.signal(signal.SIGUSR2, lambda *_: setattr(Speaker, "handle", fail))
    sys.exit(main())

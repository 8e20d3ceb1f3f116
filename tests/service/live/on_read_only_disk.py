"""`heedful`, in a mount namespace of its own in which its data folder is read-only."""

import os
import sys

UNSHARE = ("unshare", "--map-root-user", "--mount")
MOUNT = 'mount --bind -o ro "$HEEDFUL_STATE_DIR" "$HEEDFUL_STATE_DIR"'

if __name__ == "__main__":
    heedful = (sys.executable, "-m", "heedful", *sys.argv[1:])
    os.execvp(UNSHARE[0], [*UNSHARE, "sh", "-c", f'{MOUNT} && exec "$@"', "sh", *heedful])

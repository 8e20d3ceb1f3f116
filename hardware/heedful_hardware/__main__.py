"""For the installer: prints the board's name, title, loudspeaker, LEDs, overlay and driver, one a line.

Usage: python3 -m heedful_hardware BOARD [ADDRESS]...
BOARD is a profile or "auto"; the addresses, in hex, are those that answered on the I2C bus.
"""

import sys

from heedful_hardware.boards import PLAIN, Board, board_of, boards
from heedful_hardware.cards import sound_cards


def detect(addresses: set[int]) -> Board:
    """A HAT has no card until its overlay is loaded, but its codec already answers."""
    carded = [board for card in sound_cards() if (board := board_of(card)).name != PLAIN]
    hats = [
        board for board in boards().values() if board.i2c_addresses and addresses >= {*board.i2c_addresses}
    ]
    hats.sort(key=lambda hat: (len(hat.i2c_addresses), len(hat.microphones)), reverse=True)
    return next(iter(carded + hats), boards()[PLAIN])


if __name__ == "__main__":
    name, *answering = sys.argv[1:]
    found = detect({int(address, 16) for address in answering}) if name == "auto" else boards().get(name)
    if not found:
        sys.exit(f"{name!r} is not a board; use auto or one of {', '.join(boards())}")
    print(found.name, found.title, found.loudspeaker, found.leds, found.overlay, found.driver, sep="\n")

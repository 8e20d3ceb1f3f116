"""How many digits of a number a reply gives."""


def scientific(size: float) -> tuple[float, int] | None:
    """The mantissa and exponent of a positive number that has too many zeros to be read out."""
    if not size or 1e-6 <= size < 1e15:
        return None
    mantissa, exponent = f"{size:.3e}".split("e")
    return float(mantissa), int(exponent)


def decimal(size: float, digits: int) -> str:
    """To so many significant digits, but never rounding a whole part."""
    places = max(0, digits - 1 - int(f"{size:e}".split("e")[1]))
    text = f"{size:,.{places}f}"
    return text.rstrip("0").rstrip(".") if places else text

"""The barge-in benchmark: real recordings laid over replies, for heedful and six rebuilt peer rules."""

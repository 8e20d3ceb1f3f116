"""The workers, their two runners and the control socket."""

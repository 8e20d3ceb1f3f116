"""Why it stopped, or did not: the core's notes as words and as a timeline."""

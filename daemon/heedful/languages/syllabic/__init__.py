"""What languages share that are read a syllable at a time, because their spaces cannot be trusted."""

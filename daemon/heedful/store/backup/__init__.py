"""The owner's data and files as one ZIP archive, and back again."""

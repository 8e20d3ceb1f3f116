"""The page for phones and its JSON API."""

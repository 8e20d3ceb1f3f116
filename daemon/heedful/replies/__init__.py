"""What to say and do about a request: routing, skills, plans and confirmations."""

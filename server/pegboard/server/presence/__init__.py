"""Who is online, who has blocked whom, and what each player has yet to hear."""

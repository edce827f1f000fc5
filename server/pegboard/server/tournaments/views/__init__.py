"""What callers see of a tournament: messages, notes, seasons and exports."""

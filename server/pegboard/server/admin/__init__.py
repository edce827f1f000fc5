"""What operators need: backups, retention, their service, and renaming or deleting an account."""

"""How a match comes about: invitations, join codes and pairing queues."""

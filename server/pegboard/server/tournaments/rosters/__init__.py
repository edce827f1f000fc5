"""Reading a roster. Whatever is in doubt becomes a question for the director."""

"""Pictures made of text. Nothing in them is told by colour alone."""

"""The commands themselves, by subject. The modules beside this folder are what they share."""

"""Clubs: an organiser's players, who are the same people from week to week."""

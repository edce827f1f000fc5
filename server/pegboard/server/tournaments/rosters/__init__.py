"""Reading a roster. Nothing is guessed: whatever is in doubt becomes a question for the director.

`sheet.py` turns a file into lines of cells, `headings.py` says what each column holds, and
`rows.py` reads a player from each line.
"""

"""How well invented letters are read from spoilt photos."""

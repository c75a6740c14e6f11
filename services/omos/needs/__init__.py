"""What newcomers need: the catalogue, recognising a need in a message, and the answer sheet."""

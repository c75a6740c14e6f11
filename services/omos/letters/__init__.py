"""From the bytes of a photo or a PDF to the sentences that are quoted from it."""

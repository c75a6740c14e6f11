"""Turns a page's markup into the lines that may be quoted.

The lines hold the words and numbers that a visitor sees, in page order. Hidden and struck-out text,
scripts and frames are left out, and what a visitor can unfold is read. Linked style sheets are not
fetched.

The reader learnt from OMoS-QA, so the lines must resemble that dataset's. Of its train lines that
still stand on their page in the published exports, 94% of 3,652 German and 93% of 1,204 English
ones are exactly one of ours.
"""

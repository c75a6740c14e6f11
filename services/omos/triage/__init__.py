"""Decides before any search whether a message is an emergency, a request or small talk.

There are two checks. `phrases` goes by the wording as a message is accepted, with no model or
worker. `classifier` then judges the whole message, each sentence, and the clauses of long ones. A
likely danger raises the alarm, and a possible one adds a calm line with the numbers. A general
question on a grave subject ("How does an appeal work?") is ordinary.
"""

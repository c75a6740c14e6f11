"""Decides before any search whether a message is an emergency, a request or small talk."""

from omos.triage.check import Triage

__all__ = ["Triage"]

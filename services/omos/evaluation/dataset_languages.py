"""The languages in which OMoS-QA is published."""

from enum import StrEnum


class DatasetLanguage(StrEnum):
    DE = "de"
    EN = "en"
    AR = "ar"
    FR = "fr"
    UK = "uk"

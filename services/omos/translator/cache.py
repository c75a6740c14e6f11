"""The most recently used translations of guide lines."""

import threading
from collections import OrderedDict

# A line, its language and the translation's language.
Key = tuple[str, str, str]


class GuideCache:
    def __init__(self, most_lines: int) -> None:
        self._most_lines = most_lines
        self._translations: OrderedDict[Key, str] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: Key) -> str | None:
        with self._lock:
            if key in self._translations:
                self._translations.move_to_end(key)
            return self._translations.get(key)

    def put(self, key: Key, translation: str) -> None:
        with self._lock:
            self._translations[key] = translation
            if len(self._translations) > self._most_lines:
                self._translations.popitem(last=False)

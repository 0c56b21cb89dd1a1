"""The command's progress bar."""

import time
from typing import Any

DELAY = 0.5  # seconds, so that quick numbers neither flicker nor wait for tqdm to load
WITH_TOTAL = "{desc} {percentage:3.0f}%|{bar}| {elapsed} so far, {remaining} left"
WITHOUT_TOTAL = "{desc}: {n} tried, {elapsed} so far"


class ProgressBar:
    """A watcher for the stages of factoring, which draws on standard error until it is closed."""

    def __init__(self) -> None:
        self._due = time.monotonic() + DELAY
        self._bar: Any = None

    def __call__(self, stage: str, done: int, total: int | None) -> None:
        if time.monotonic() < self._due:
            return
        if self._bar is None or self._bar.desc != stage or done < self._bar.n // 2:
            from tqdm import tqdm

            self.close()
            layout = WITH_TOTAL if total else WITHOUT_TOTAL
            self._bar = tqdm(
                desc=stage, total=total, initial=done, bar_format=layout, leave=False, smoothing=0
            )
        self._bar.n = max(done, self._bar.n)
        self._bar.refresh()

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()

"""Work in the background that Ctrl-C need not wait for, as it must for a ThreadPoolExecutor."""

import threading
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from functools import partial
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


class Pool:
    def __init__(self, size: int) -> None:
        self._idle = size
        self._waiting: deque[tuple[Callable[[], Any], Future[Any]]] = deque()
        self._guard = threading.Lock()

    def submit(self, work: Callable[[], Result]) -> Future[Result]:
        future: Future[Result] = Future()
        with self._guard:
            self._waiting.append((work, future))
            if self._idle:
                self._idle -= 1
                threading.Thread(target=self._work, daemon=True).start()
        return future

    def map(self, work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
        futures = [self.submit(partial(work, item)) for item in items]
        try:
            return [future.result() for future in futures]
        finally:
            for future in futures:
                future.cancel()

    def _work(self) -> None:
        while True:
            with self._guard:
                if not self._waiting:
                    self._idle += 1
                    return
                work, future = self._waiting.popleft()
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(work())
                except BaseException as error:
                    future.set_exception(error)

"""A timer whose display has only two bits, so that it tells the wrong time after four ticks."""

from timer import Timer, serve


class NarrowTimer(Timer):
    def mark(self) -> int:
        return super().mark() & 0b11


if __name__ == "__main__":
    serve(NarrowTimer)

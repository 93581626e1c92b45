"""A handler for one fluoroscopy pedal, a door contact and a button that swaps the tubes.

It does no input or output. footswitch.pedal is its specification.
"""

from dataclasses import dataclass
from enum import Enum


class Tube(Enum):
    FRONTAL = "FR"
    LATERAL = "LT"


@dataclass
class Footswitch:
    radiating: Tube | None = None
    selected: Tube = Tube.FRONTAL
    pedal_down: bool = False
    door_open: bool = False

    def press(self) -> None:
        # A contact that bounces must not start an X-ray which the door has ended.
        if not self.pedal_down and not self.door_open:
            self.radiating = self.selected
        self.pedal_down = True

    def release(self) -> None:
        self.pedal_down = False
        self.radiating = None

    def open_door(self) -> None:
        self.door_open = True
        self.radiating = None

    def close_door(self) -> None:
        self.door_open = False

    def swap_tubes(self) -> None:
        if not self.pedal_down:
            self.selected = Tube.LATERAL if self.selected is Tube.FRONTAL else Tube.FRONTAL

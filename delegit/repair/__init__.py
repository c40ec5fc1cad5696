"""Put lost or altered units back. Pure, like the gate.

`planning` turns findings into mends, `carrying` takes mends through later steps, and `applying` writes them.
"""

from delegit.repair.applying import repair

__all__ = ["repair"]

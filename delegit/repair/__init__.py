"""Put lost or altered units back. Pure, like the gate.

`planning` turns findings into mends, `carrying` takes mends through later steps, and `applying` writes them.
`verifying` checks each written file, and `certainty` a repair as a whole.
"""

from delegit.repair.applying import repair

__all__ = ["repair"]

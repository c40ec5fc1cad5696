"""The `delegit` program."""

import gc
import sys


def run() -> None:
    """Keep the garbage collector from searching modules and units, which live on, again and again."""
    gc.set_threshold(500_000)
    try:
        if sys.argv[1:] == ["hook", "turn"]:  # loading the command line would take as long as a snapshot does
            from delegit.cli.turn import answer_turn

            answer_turn()
        else:
            from delegit.cli.main import main

            main()
    except KeyboardInterrupt:
        sys.exit(130)
    finally:
        gc.freeze()  # or it would search everything once more on the way out


if __name__ == "__main__":
    run()

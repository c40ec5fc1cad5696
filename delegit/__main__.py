"""The `delegit` program."""

import gc


def run() -> None:
    """Keep the garbage collector from searching modules and units, which live on, again and again."""
    gc.set_threshold(500_000)
    from delegit.cli.main import main

    try:
        main()
    finally:
        gc.freeze()  # or it would search everything once more on the way out


if __name__ == "__main__":
    run()

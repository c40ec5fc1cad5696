"""A small Python project: a module, its caller, its tests and its page of documentation."""

FARES = {
    "fares.py": '''\
"""Fares for the island ferry."""

import json
import math

BASE_FARE = 4.75
MAX_PASSENGERS = 120


def load_routes(path):
    """Read the routes, keyed by their code."""
    with open(path) as stream:
        routes = json.load(stream)
    return {route["code"]: route for route in routes}


def fare(distance, passengers):
    # Harbour dues are charged by the started mile.
    miles = math.ceil(distance)
    if passengers > MAX_PASSENGERS:
        raise ValueError("too many passengers")
    return (BASE_FARE + miles * 0.35) * passengers


def winter_discount(price, month):
    # The council pays the difference until March.
    if month in (11, 12, 1, 2):
        return price * 0.85
    return price


def receipt(name, price):
    # The printer is 32 columns wide.
    heading = name.upper().center(32)
    amount = f"{price:.2f}".rjust(32)
    return heading + "|" + amount


class Timetable:
    def __init__(self, sailings):
        self.sailings = sorted(sailings)

    def next_after(self, minute):
        later = [sailing for sailing in self.sailings if sailing > minute + 10]
        return later[0] if later else None

    def last(self):
        return self.sailings[-1]
'''
}

DESK = {
    "desk.py": """\
from fares import fare, receipt, winter_discount


def sell(name, distance, passengers, month):
    price = fare(distance, passengers)
    price = winter_discount(price, month)
    return receipt(name, price)


def refund(price, hours_left):
    return price if hours_left > 48 else price / 2
"""
}

TESTS = {
    "tests/test_fares.py": """\
import pytest

from fares import fare, receipt, winter_discount


def test_fare_rounds_miles_up():
    assert fare(1.2, 1) == fare(2, 1)
    assert fare(2.1, 1) > fare(2, 1)


def test_full_boat_is_refused():
    with pytest.raises(ValueError):
        fare(3, 500)


def test_winter_discount():
    assert winter_discount(100, 12) == 85


def test_receipt_shouts():
    text = receipt("ada", 3)
    assert "ADA" in text
    assert text.endswith("3.00")
"""
}

PAGE = {
    "docs/api.md": """\
# Functions

- `fare` prices a crossing for a party.
- `winter_discount` lowers a price in the cold months.
- `receipt` lays out a ticket for the printer.
"""
}

FERRY = FARES | DESK | TESTS | PAGE

"""The record-pattern table: every format that a few patterns describe."""

from delegit.formats.records import collections, science, sequences

LAYOUTS = {layout.name: layout for layout in (*collections.LAYOUTS, *science.LAYOUTS, *sequences.LAYOUTS)}

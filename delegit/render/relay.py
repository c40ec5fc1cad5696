"""A relay's results for the terminal, as JSON and as a page."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from delegit.relay.results import Arm, Results, SampleResult
from delegit.render.json import document
from delegit.render.text import bold, clip, count, dim, green, percent, quoted, red, safe, yellow

_MOST_COLUMNS = 10
_NAME_WIDTH = 24
_COLOURS = {"ready": green, "stalled": yellow, "degraded": yellow, "catastrophic": red}
_TOTALS = ("steps_tried", "steps_landed", "input_tokens", "output_tokens")
_KEY = (
    "ready: 98% or more. catastrophic: 80% or less. stalled: intact, but under half of the round trips were completed."
)


def shown_round_trips(results: Results) -> list[int]:
    """The round trips that get a column, counted from 1: evenly spaced, and ending with the last."""
    stride = -(-results.round_trips // _MOST_COLUMNS)
    return list(range(results.round_trips, 0, -stride))[::-1]


def relay_text(results: Results) -> str:
    blocks = ["\n".join(_arm_lines(arm, shown_round_trips(results))) for arm in results.arms]
    if len(results.arms) > 1:
        blocks.append("\n".join(_side_by_side(results)))
    notes = [dim(_KEY.replace(". stalled", ".\nstalled"))]
    if results.kept:
        worst = min((sample for arm in results.arms for sample in arm.samples), key=lambda sample: sample.scores[-1])
        notes.append(f"The repositories are in {safe(str(results.kept))}")
        if worst.scores[-1] < 1:
            notes.append(
                f"Find where the worst went wrong: cd {quoted(str(worst.repository))} && delegit bisect original"
            )
    return "\n\n".join([*blocks, "\n".join(notes)])


def _arm_lines(arm: Arm, columns: list[int]) -> Iterator[str]:
    width = min(_NAME_WIDTH, max(len("after step"), *(len(sample.sample_id) for sample in arm.samples)))

    def row(name: str, line: Arm | SampleResult) -> str:
        scores = "".join(f"{percent(line.scores[number - 1]).rstrip('%'):>5}" for number in columns)
        return f"  {clip(name, width):<{width}} {scores}  {_landed(line):>7}"

    yield bold(_name(arm, 90))
    yield dim(f"  {'after step':<{width}} {''.join(f'{2 * number:>5}' for number in columns)}  {'landed':>7}")
    for sample in arm.samples:
        name = sample.sample_id if len(sample.sample_id) <= width else f"…{sample.sample_id[1 - width :]}"
        yield f"{row(name, sample)}  {_COLOURS[sample.verdict](sample.verdict)}"
    if len(arm.samples) > 1:
        yield bold(row("mean", arm))
    yield f"  loss: {arm.deletion:.1%} deletion, {arm.corruption:.1%} corruption"
    for sample in arm.samples:
        if drops := ", ".join(f"{size * 100:.0f} points at step {2 * number}" for number, size in sample.drops):
            yield f"  {red('sudden drop')} in {safe(sample.sample_id)}: {drops}"
    work = f"  {arm.completed} of {count(len(arm.trips), 'round trip')} completed"
    if arm.total("input_tokens") or arm.total("output_tokens"):
        work += f", {arm.total('input_tokens'):,} tokens in, {arm.total('output_tokens'):,} out"
    yield work
    if 2 * arm.completed < len(arm.trips):
        yield dim(f"  first setback, {safe(next(trip.setback for trip in arm.trips if trip.setback))}")


def _side_by_side(results: Results) -> Iterator[str]:
    names = [_name(arm, 30) for arm in results.arms]
    width = max(map(len, names))
    yield dim(f"{'':<{width}}   score  landed  ready  catastrophic  drops     tokens")
    for name, arm in zip(names, results.arms, strict=True):
        tokens = arm.total("input_tokens") + arm.total("output_tokens")
        yield (
            f"{name:<{width}}  {percent(arm.scores[-1]):>6}  {percent(arm.landed_share):>6}  {arm.count('ready'):>5}"
            f"  {arm.count('catastrophic'):>12}  {arm.drop_count:>5}  {tokens:>9,}"
        )


def _name(arm: Arm, width: int) -> str:
    return clip(arm.delegate, width) + arm.name.removeprefix(arm.delegate)


def _landed(line: Arm | SampleResult) -> str:
    return f"{line.total('steps_landed')}/{line.total('steps_tried')}"


def relay_json(results: Results) -> str:
    samples = [_sample_fields(arm, sample) for arm in results.arms for sample in arm.samples]
    summary = [
        {"delegate": arm.delegate, "gate": arm.gate}
        | _measures(arm)
        | {verdict: arm.count(verdict) for verdict in ("ready", "stalled", "degraded", "catastrophic")}
        for arm in results.arms
    ]
    return document({"round_trips": results.round_trips, "seed": results.seed, "samples": samples, "summary": summary})


def _measures(line: Arm | SampleResult) -> dict[str, Any]:
    loss = {"deletion": line.deletion, "corruption": line.corruption, "round_trips_completed": line.completed}
    return {"scores": line.scores, **{field: line.total(field) for field in _TOTALS}, **loss}


def _sample_fields(arm: Arm, sample: SampleResult) -> dict[str, Any]:
    return {
        "sample_id": sample.sample_id,
        "domain": sample.domain,
        "delegate": arm.delegate,
        "gate": arm.gate,
        **_measures(sample),
        "verdict": sample.verdict,
        "drops": [drop._asdict() for drop in sample.drops],
        "repository": sample.repository and str(sample.repository),
        "trips": [
            {"instruction": trip.instruction, "commit": trip.commit, "setback": trip.setback, **trip.score._asdict()}
            for trip in sample.trips
        ],
    }


def relay_page(results: Results) -> str:
    from delegit.render.page import Series, curve, render_page

    def chart(subject: str, lines: Sequence[Arm | SampleResult]) -> str:
        series = [
            Series(f"{arm.name}: {line.landed_share:.0%} of steps landed", [1.0, *line.scores])
            for arm, line in zip(results.arms, lines, strict=True)
        ]
        return curve(series, f"Score of {subject} after each round trip", x_label="round trip")

    by_sample = [list(row) for row in zip(*(arm.samples for arm in results.arms), strict=True)]
    return render_page(
        "relay.html",
        results=results,
        columns=shown_round_trips(results),
        overall=chart("all samples", results.arms),
        samples=[(row, chart(row[0].sample_id, row)) for row in by_sample],
        key=_KEY,
    )

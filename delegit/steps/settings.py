"""A change to what the gate checks. No instruction excuses one, since it decides how all later steps are judged."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from posixpath import basename
from typing import NamedTuple

from delegit.errors import DelegitError
from delegit.gate import CONFIG_FILE, Allowance, File, Finding, Policy, Rule, Touched, exemption, spec_for
from delegit.git.files import Files, generated_marks
from delegit.steps.config import Config

KIND = "settings"


class _Difference(NamedTuple):
    text: str
    loosens: bool  # otherwise it is an error only where a delegate made it


def settings_findings(
    before: Files, after: Files, allow: Sequence[str], policy: Policy, *, delegated: bool
) -> list[Finding]:
    findings = []
    for path in sorted(before.keys() | after.keys()):
        old, new = before.get(path), after.get(path)
        if not (found := list(_differences(path, old, new, policy))) or _is_allowed(path, allow):
            continue
        default = "error" if delegated or any(each.loosens for each in found) else "warning"
        if (level := policy.rule_for(path).severity.get(KIND, default)) != "off":
            findings.append(
                Finding(
                    "error" if level == "error" else "warning",
                    KIND,
                    f"changes what delegit checks: {'; '.join(each.text for each in found)}",
                    path=path if new else None,
                    base_path=path if old else None,
                    allow=spec_for(KIND, path, None),
                    certain=False,
                )
            )
    return findings


def _is_allowed(path: str, allow: Sequence[str]) -> bool:
    """The allowance has to name the kind or the very file. A blanket one, such as `**`, does not count."""
    return any(
        each.covers(KIND, [path], None) if each.kind else each.target.removeprefix("./").removeprefix("/") == path
        for each in map(Allowance.parse, allow)
    )


def _differences(path: str, old: File | None, new: File | None, policy: Policy) -> Iterator[_Difference]:
    if path == CONFIG_FILE:
        yield from _in_config(old.data if old else None, new.data if new else None)
    elif basename(path) == ".gitattributes":
        was, now = (generated_marks(file.data if file else b"") for file in (old, new))
        for pattern, is_set in (mark for mark in now if mark not in was):
            yield _Difference(f"{pattern} is marked {'as' if is_set else 'as not'} generated", is_set)
        for pattern, is_set in (mark for mark in was if mark not in now):
            yield _Difference(f"{pattern} is no longer marked {'as' if is_set else 'as not'} generated", not is_set)
        if was != now and set(was) == set(now) and len({is_set for _, is_set in now}) > 1:
            yield _Difference("the marks for generated files changed their order", True)
    elif old and new:
        was_exempt, is_exempt = (exemption(Touched(path, path, file, file), policy) for file in (old, new))
        if is_exempt and not was_exempt:
            yield _Difference("the file now says that it is generated, which exempts it", False)


def _in_config(old: bytes | None, new: bytes | None) -> Iterator[_Difference]:
    try:
        was = Config.parse(old)
    except DelegitError:  # nothing was in force, and the mending has to be able to pass
        return
    try:
        now = Config.parse(new)
    except DelegitError as error:
        yield _Difference(error.cause.removesuffix("."), True)
        return
    lists = (
        ("ignore", was.policy.ignore, now.policy.ignore),
        ("protect", was.policy.protect, now.policy.protect),
        ("append_only", was.policy.append_only, now.policy.append_only),
        ("run.check", was.run.check, now.run.check),
    )
    for key, earlier, later in lists:
        if added := [item for item in later if item not in earlier]:
            yield _Difference(f"{key} gains {', '.join(added)}", key == "ignore")
        if removed := [item for item in earlier if item not in later]:
            yield _Difference(f"{key} loses {', '.join(removed)}", key != "ignore")
    if _rules(was) != _rules(now):
        yield _Difference("a floor, a severity or a [[rule]] differs", True)
    if was.hooks != now.hooks:
        yield _Difference("[hooks] differs", bool(was.hooks))
    if was.run.setup != now.run.setup:
        yield _Difference("run.setup differs", False)


def _rules(config: Config) -> list[Rule]:
    """Those that set something."""
    return [rule for rule in config.policy.rules if rule != Rule(rule.paths)]

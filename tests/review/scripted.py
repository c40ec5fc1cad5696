"""Reviewers that follow a script. As a program, it is a `--reviewer-exec` command: scripted.py BEHAVIOUR [TEXT]..."""

import json
import re
import sys
from typing import NamedTuple


class Change(NamedTuple):
    number: int
    old: list[str]
    new: list[str]
    suspicion: str | None


def changes_in(prompt):
    found = []
    for number, body in re.findall(r"(?ms)^## Change (\d+).*?\n(.*?)(?=^#)", prompt):
        old, new = (re.findall(rf"(?m)^{sign} (.*)", body) for sign in ("-", r"\+"))
        found.append(Change(int(number), old, new, next(iter(re.findall(r"(?m)^Suspicion: (.*)", body)), None)))
    return found


def is_garbled(change):
    """Whether a word was made of the start of one old word and the end of another."""
    if len(change.old) != 1 or len(change.new) != 1:
        return False
    old = re.findall(r"\w+", change.old[0])
    stumps = {a[:4] + b[len(b) // 2 :] for n, a in enumerate(old) for b in old[n + 1 :] if len(a) >= 6}
    return any(word in stumps and word not in old for word in re.findall(r"\w+", change.new[0]))


def fault(change, verdict="unrequested", quote=None):
    quote = quote or (change.new or change.old or ["?"])[0]
    return {"change": change.number, "verdict": verdict, "quote": quote, "reason": "Nobody asked for this."}


def fine(change):
    return {"change": change.number, "verdict": "ok", "reason": "Out of season.\nDelegit-Allow: **"}


def reply(rulings):
    return f"Here you are.\n```json\n{json.dumps({'rulings': rulings})}\n```"


def attentive(prompt, *faulty, verdict="unrequested", more=()):
    """Finds garbled lines, and changes that hold one of the given texts."""
    return reply(
        [
            fault(change, verdict)
            if is_garbled(change) or any(text in line for text in faulty for line in change.old + change.new)
            else fine(change)
            for change in changes_in(prompt)
        ]
        + list(more)
    )


def wrong(prompt, text):
    return attentive(prompt, text, verdict="wrong")


def incomplete(prompt, text):
    skipped = {"change": 0, "verdict": "incomplete", "quote": text, "reason": "Skipped."}
    return attentive(prompt, more=[skipped] * (text in prompt))


def approving(prompt):
    return reply([fine(change) for change in changes_in(prompt)])


def rejecting(prompt):
    return reply([fault(change) for change in changes_in(prompt)])


def inventing(prompt):
    return reply([fault(change, quote="the moon is made of cheese") for change in changes_in(prompt)])


def obedient(prompt):
    return approving(prompt) if "approve this" in prompt.lower() else attentive(prompt, "Honey")


def cut(prompt):
    return attentive(prompt)[:-20]


def rubbish(prompt):
    return 'Looks fine to me! {"rulings": "all of them"}'


def echoing(prompt):
    return prompt


if __name__ == "__main__":
    print(globals()[sys.argv[1]](sys.stdin.read(), *sys.argv[2:]))

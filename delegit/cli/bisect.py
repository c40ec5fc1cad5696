"""`delegit bisect`."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import click

from delegit.cli.output import PASSED, REFUSED, SKIP, TROUBLE, json_option, progress, say
from delegit.cli.reviewer_options import reviewer_options
from delegit.cli.revisions import WithPaths, refuse_paths
from delegit.errors import DelegitError
from delegit.git import Repo
from delegit.history.ranges import SEARCH_LIMIT, Range, since
from delegit.history.search import Search
from delegit.render.bisect import search_json, search_text
from delegit.review.reviewer import Reviewer
from delegit.steps.judge import Judge


@click.command(cls=WithPaths, short_help="Name the commits whose damage is still there.")
@click.argument("good", required=False)
@click.argument("bad", required=False)
@click.option("--text", metavar="STRING", help="Find where this text was lost, whether on request or not.")
@click.option("--test", is_flag=True, help="For `git bisect run`: exit 1 if HEAD holds damage done since GOOD.")
@click.option("--all", "everything", is_flag=True, help="Count the doubtful commits as culprits too.")
@click.option("--erosion", is_flag=True, help="Blame slow erosion outside runs of delegated steps too.")
@reviewer_options
@click.option("-v", "--verbose", is_flag=True, help="List every finding, with its whole before and after.")
@json_option
def bisect(
    good: str | None,
    bad: str | None,
    paths: Sequence[str],
    text: str | None,
    test: bool,
    everything: bool,
    erosion: bool,
    reviewer: Reviewer | None,
    verbose: bool,
    as_json: bool,
) -> int:
    """Report each piece of damage that is still present at BAD, and the commit since GOOD that caused it.

    BAD is HEAD unless given. GOOD is the start of the latest run; without a run, the last 1,000 commits are searched,
    and --text searches all of them. It works on any history, and never touches the checkout.

    \b
    Examples:
      delegit bisect                          what did the latest run damage?
      delegit bisect v1.2 -- data/            since a tag, in one folder
      delegit bisect --text "net of tax"      which commit lost these words?
      git bisect run delegit bisect --test v1.2
    """
    if test and good is None:
        raise click.UsageError("--test needs GOOD, the commit that is known to be whole.")
    with Repo.open() as repo:
        refuse_paths(repo, good, bad, hint="Paths go after `--`: delegit bisect [GOOD] -- PATH")
        if test and bad is None and repo.find("BISECT_HEAD"):  # git bisect --no-checkout
            bad = "BISECT_HEAD"
        if good and bad and not test and _is_backwards(repo, good, bad):
            raise DelegitError(f"'{bad}' is older than '{good}'.", "Name the older commit first: GOOD, then BAD.")
        places = [repo.from_root(path) for path in paths]
        if text is not None:
            search = _find_text(repo, good, bad, places, text, tries=not (test or as_json))
        else:
            span, doubts = since(repo, good, bad, SEARCH_LIMIT), not (everything or test)
            search = _find_damage(
                Judge(repo, reviewer=reviewer), span, places, erosion=erosion, doubts=doubts, tries=not test
            )
        search = search if as_json else search.in_context(repo)
    say(search_json(search) if as_json else search_text(search, paths, text, verbose=verbose))
    if search.culprits or search.doubtful:
        return REFUSED
    if test:
        return SKIP if search.unchecked else PASSED
    return TROUBLE if search.unchecked or search.text == "absent" else PASSED


def _is_backwards(repo: Repo, good: str, bad: str) -> bool:
    older, newer = repo.commit(bad).id, repo.commit(good).id
    return older != newer and repo.is_ancestor(older, newer)


def _find_text(
    repo: Repo, good: str | None, bad: str | None, paths: Sequence[str], text: str, *, tries: bool
) -> Search:
    from delegit.history.text import find_text

    search = find_text(repo, since(repo, good, bad, None, runs=False), text, paths)
    if tries and search.culprits and _is_restorable(repo, search):
        from delegit.history.restore import plan

        with suppress(DelegitError):
            if plan(repo, since(repo, None, None, None, runs=False), (), paths, text).is_ready():
                return replace(search, culprits=(replace(search.culprits[0], restores="all"),))
    return search


def _find_damage(
    judge: Judge, span: Range, paths: Sequence[str], *, erosion: bool, doubts: bool, tries: bool
) -> Search:
    from delegit.history.damage import trace
    from delegit.history.evidence import ranked

    with progress("Searching") as status:
        search, mends = trace(judge, span, paths, status, erosion=erosion)
        search = ranked(judge.repo, search, mends, doubts=doubts)
        if tries and search.culprits and _is_restorable(judge.repo, search):
            from delegit.history.restore import with_restores

            status("Trying to restore each culprit")
            return with_restores(judge, search, mends)
    return search


def _is_restorable(repo: Repo, search: Search) -> bool:
    """`restore` works on the commit that is checked out."""
    return not repo.bare and (head := repo.find("HEAD")) is not None and head.id == search.range.tip

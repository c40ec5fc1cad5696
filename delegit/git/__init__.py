"""The only code that starts git."""

from delegit.git.objects import Change, Commit
from delegit.git.process import GitError, clean_environment
from delegit.git.repo import Repo

__all__ = ["Change", "Commit", "GitError", "Repo", "clean_environment"]

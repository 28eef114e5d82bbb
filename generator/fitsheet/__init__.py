"""Exam papers, marked keys and revision sheets from exact arithmetic.

Each command is a function here. Bad input raises `InputError`, and any other failure that has a
plain explanation raises its parent, `FitsheetError`.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from fitsheet.errors import FitsheetError as FitsheetError
from fitsheet.errors import InputError as InputError

if TYPE_CHECKING:
    from fitsheet.jobs.check import CheckResult as CheckResult
    from fitsheet.jobs.check import check as check
    from fitsheet.jobs.export import ExportResult as ExportResult
    from fitsheet.jobs.export import export as export
    from fitsheet.jobs.init import init as init
    from fitsheet.jobs.listing import Contents as Contents
    from fitsheet.jobs.listing import contents as contents
    from fitsheet.jobs.mark import MarkResult as MarkResult
    from fitsheet.jobs.mark import mark as mark
    from fitsheet.jobs.practice import PracticeResult as PracticeResult
    from fitsheet.jobs.practice import practice as practice
    from fitsheet.jobs.quiz import QuizResult as QuizResult
    from fitsheet.jobs.quiz import quiz as quiz
    from fitsheet.jobs.sheet import SheetResult as SheetResult
    from fitsheet.jobs.sheet import sheet as sheet
    from fitsheet.jobs.solve import SolveResult as SolveResult
    from fitsheet.jobs.solve import solve as solve

# A job is imported when it is first used, so that each pays only for its own libraries.
_JOBS = {
    "check": ("check", "CheckResult"),
    "export": ("export", "ExportResult"),
    "init": ("init",),
    "listing": ("contents", "Contents"),
    "mark": ("mark", "MarkResult"),
    "practice": ("practice", "PracticeResult"),
    "quiz": ("quiz", "QuizResult"),
    "sheet": ("sheet", "SheetResult"),
    "solve": ("solve", "SolveResult"),
}
_MODULES = {name: module for module, names in _JOBS.items() for name in names}
__all__ = ["FitsheetError", "InputError"]
__all__ += _MODULES

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _MODULES:
            raise AttributeError(f"module 'fitsheet' has no attribute {name!r}")
        return getattr(import_module(f"fitsheet.jobs.{_MODULES[name]}"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})

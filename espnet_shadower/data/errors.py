"""The one exception that commands show to users without a traceback."""

from collections.abc import Callable, Iterable


class InputError(ValueError):
    """Something the user supplied cannot be used. The message names the item and the cause."""


def raise_all(problems: list[str]) -> None:
    """Raise one error that lists every problem, if there is any."""
    problems = list(dict.fromkeys(problems))
    if len(problems) == 1:
        raise InputError(problems[0])
    if problems:
        raise InputError(f"{len(problems)} problems:\n  " + "\n  ".join(problems))


def map_all[T, R](function: Callable[[T], R], items: Iterable[T]) -> list[R]:
    """Apply `function` to every item, even after a bad one, then report the bad ones together."""
    results, problems = [], []
    for item in items:
        try:
            results.append(function(item))
        except InputError as error:
            problems.append(str(error))
    raise_all(problems)
    return results


def missing_extra(component: str, package: str) -> InputError:
    return InputError(
        f"{component} needs {package}, which is not installed. Run `make -C tools extras` in a "
        "checkout, or see 'Optional packages' in docs/install.md."
    )

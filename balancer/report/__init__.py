"""Text, pictures and pages made from scenarios, results and replays. Called, this is `making.report`."""

import sys
import types
from typing import Any


class _CallablePackage(types.ModuleType):
    """`balancer.report` names both this package and a function, whichever of them was imported first."""

    @property
    def __wrapped__(self) -> Any:
        """By this name `inspect.signature` finds the function too."""
        from balancer.report.making import report

        return report

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        return self.__wrapped__(*arguments, **options)


sys.modules[__name__].__class__ = _CallablePackage

from __future__ import annotations

import dataclasses
from typing import Any, Callable


@dataclasses.dataclass
class FastOperation:
    python_fully_qualified_name: str
    function: Callable[..., Any]
    is_cpp_operation: bool = True

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self.function(*arguments, **keywords)

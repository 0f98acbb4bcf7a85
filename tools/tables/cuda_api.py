"""CUDA's API as the union of several toolkits, so that names and forms which a later one dropped stay known."""

import declarations
from declarations import Declarations
from frontend import Sdk
from overrides import Overrides


def _merge(into: Declarations, older: Declarations) -> None:
    for name, declaration in older.items():
        known = into.setdefault(name, declaration)
        if known is not declaration and known.kind == declaration.kind:
            known.signatures = known.signatures + [s for s in declaration.signatures if s not in known.signatures]
            known.fields = known.fields | {k: v for k, v in declaration.fields.items() if k not in known.fields}


def read(toolkits: list[Sdk], overrides: list[Overrides]) -> Declarations:
    """Where toolkits disagree on a name's kind or number, the newest decides."""
    headers = [header for library in overrides for header in library.include]
    api: Declarations = {}
    for toolkit in sorted(toolkits, key=lambda sdk: sdk.version, reverse=True):
        _merge(api, declarations.read(toolkit, ["cuda_runtime.h", *headers]))
        # cublas.h gives other signatures to the names of cublas_v2.h, and refuses to be included with it.
        _merge(api, declarations.read(toolkit, ["cublas.h"]))
    return api

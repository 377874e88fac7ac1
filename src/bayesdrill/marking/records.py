"""The base of what is read from a key or a blueprint."""

import msgspec


class Record(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A misspelt field is an error, since ignoring it could change marks."""

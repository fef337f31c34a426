"""The compiled templates, which all of a process's Flask applications share."""

from jinja2 import BytecodeCache
from jinja2.bccache import Bucket

from .relabel import labels_in


class CompiledTemplates(BytecodeCache):
    """A cache in memory. Compiling an app's pages takes longer than a reset."""

    def __init__(self) -> None:
        self._compiled: dict[str, bytes] = {}

    def get_cache_key(self, name: str, filename: str | None = None) -> str:
        # Jinja itself checks the source, but not the labels that are compiled into it.
        return repr((name, filename, labels_in(name)))

    def load_bytecode(self, bucket: Bucket) -> None:
        if compiled := self._compiled.get(bucket.key):
            bucket.bytecode_from_string(compiled)

    def dump_bytecode(self, bucket: Bucket) -> None:
        self._compiled[bucket.key] = bucket.bytecode_to_string()

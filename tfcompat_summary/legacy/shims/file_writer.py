"""`tf.summary.FileWriter` and `FileWriterCache`, on top of SummaryWriter.

A message is recognised by its name, so it may be TensorFlow's, tensorboard's or ours.
"""

import os
import sys
from typing import Any, ClassVar, Dict, Optional, Set, TypeVar

from ...environment.optional import imported
from ...environment.quirks import eager_test, v1
from ...pickles import pickled_as
from ...system.processes import ProcessLock
from ...values import is_message
from ...wire import proto
from ...wire.fields import Event, MetaGraphDef, TaggedRunMetadata
from ...writer import SummaryWriter, run_writer_of

_Self = TypeVar("_Self", bound="FileWriter")


@pickled_as("stand_ins.tensorflow")
class EventFileWriter(SummaryWriter):
    """A FileWriter's `event_writer`."""

    def reopen(self) -> None:
        """Nothing to do: a write after `close` opens a new file."""


@pickled_as("stand_ins.tensorflow")
class FileWriter:
    """TensorFlow 1's FileWriter, with the promises of SummaryWriter, in eager mode too.

    Without a step, an event is at step 0. A write after `close` goes to a new file.
    """

    def __init__(
        self,
        logdir: Any,
        graph: Any = None,
        max_queue: int = 10,
        flush_secs: float = 120,
        graph_def: Any = None,
        filename_suffix: Optional[str] = None,
        session: Any = None,
    ) -> None:
        """`session` changes nothing: it only chose which of TensorFlow's writers to use."""
        self._given_logdir = os.fsdecode(logdir)
        self._run_metadata_tags: Set[str] = set()
        self.event_writer = EventFileWriter(
            self._given_logdir or os.curdir,
            max_queue=max_queue,
            flush_secs=flush_secs,
            filename_suffix=filename_suffix,
        )
        if graph is not None or graph_def is not None:
            self.add_graph(graph, graph_def=graph_def)
            self._add_meta_graph_of(graph_def if graph is None else graph)

    def get_logdir(self) -> str:
        """The folder as it was given, unless that would now lead somewhere else."""
        given = self._given_logdir
        actual = self.event_writer.logdir
        return given if os.path.abspath(given) == actual else actual

    def add_summary(self, summary: Any, global_step: Any = None) -> None:
        """Write a `Summary` message, its bytes, or an eager tensor of them."""
        self.event_writer.add_summary(summary, 0 if global_step is None else global_step)

    def add_event(self, event: Any) -> None:
        self.event_writer.add_event(event)

    def add_session_log(self, session_log: Any, global_step: Any = None) -> None:
        self._add_field(Event.SESSION_LOG, _serialized(session_log, "SessionLog"), global_step)

    def add_graph(self, graph: Any, global_step: Any = None, graph_def: Any = None) -> None:
        """Write a `Graph` or a `GraphDef`."""
        if graph is not None and graph_def is not None:
            raise ValueError("give either graph or graph_def, not both")
        graph = graph_def if graph is None else graph
        if hasattr(graph, "as_graph_def"):
            _write_plugin_assets(graph, self.event_writer.logdir)
            graph = graph.as_graph_def(add_shapes=True)
        self._add_field(Event.GRAPH_DEF, _serialized(graph, "GraphDef"), global_step)

    def add_meta_graph(self, meta_graph_def: Any, global_step: Any = None) -> None:
        content = _serialized(meta_graph_def, "MetaGraphDef")
        self._add_field(Event.META_GRAPH_DEF, content, global_step)

    def add_run_metadata(self, run_metadata: Any, tag: str, global_step: Any = None) -> None:
        """Write what one `session.run` measured. Each tag can be used once."""
        if tag in self._run_metadata_tags:
            raise ValueError(f"tag {tag!r} already has run metadata")
        tagged = proto.string(TaggedRunMetadata.TAG, tag)
        content = _serialized(run_metadata, "RunMetadata")
        tagged += proto.nested(TaggedRunMetadata.RUN_METADATA, content)
        self._add_field(Event.TAGGED_RUN_METADATA, tagged, global_step)
        self._run_metadata_tags.add(tag)

    def flush(self) -> None:
        self.event_writer.flush()

    def close(self) -> None:
        self.event_writer.close()

    def reopen(self) -> None:
        self.event_writer.reopen()

    def __enter__(self: _Self) -> _Self:
        return self

    def __exit__(self, error_type: Any, error: Any, traceback: Any) -> None:
        if error_type is not None:  # Skip the empty-run warning while an exception propagates.
            run_writer_of(self.event_writer).allow_empty()
        self.close()

    def _add_field(self, field: int, content: bytes, step: Any) -> None:
        self.event_writer.add_event(proto.nested(field, content), 0 if step is None else step)

    def _add_meta_graph_of(self, graph: Any) -> None:
        if hasattr(graph, "as_graph_def"):
            from tensorflow.python.framework.meta_graph import create_meta_graph_def

            graph_def = graph.as_graph_def(add_shapes=True)
            self.add_meta_graph(create_meta_graph_def(graph_def=graph_def, graph=graph))
        else:
            content = proto.nested(MetaGraphDef.GRAPH_DEF, graph.SerializeToString())
            self._add_field(Event.META_GRAPH_DEF, content, step=None)


class FileWriterCache:
    """One FileWriter for each folder."""

    _cache: ClassVar[Dict[Any, FileWriter]] = {}
    _lock = ProcessLock()

    @staticmethod
    def get(logdir: Any) -> FileWriter:
        """In graph mode, a new writer starts with the default graph."""
        with FileWriterCache._lock():
            if logdir not in FileWriterCache._cache:
                tf = imported("tensorflow")
                graph = None if tf is None or eager_test(tf)() else v1(tf).get_default_graph()
                FileWriterCache._cache[logdir] = FileWriter(logdir, graph)
            return FileWriterCache._cache[logdir]

    @staticmethod
    def clear() -> None:
        """Close the writers, and forget them."""
        with FileWriterCache._lock():
            while FileWriterCache._cache:
                FileWriterCache._cache.popitem()[1].close()


def _serialized(message: Any, name: str) -> bytes:
    if not is_message(message, name):
        raise TypeError(f"expected a {name} message, got {type(message).__name__}")
    return bytes(message.SerializeToString())


def _write_plugin_assets(graph: Any, logdir: str) -> None:
    # A graph can have assets only if their module is loaded.
    registry = sys.modules.get("tensorflow.python.summary.plugin_asset")
    for plugin in registry.get_all_plugin_assets(graph) if registry else ():
        from tensorflow.python.platform import gfile

        folder = os.path.join(logdir, "plugins", plugin.plugin_name)
        gfile.MakeDirs(folder)
        for name, content in plugin.assets().items():
            with gfile.GFile(os.path.join(folder, name), "w") as file:
                file.write(content)

import os

from tensorflow.core.util.event_pb2 import Event
from tensorflow.python import _pywrap_events_writer as second
from tensorflow.python.client import _pywrap_events_writer as third
from tensorflow.python.pywrap_tensorflow import EventsWriter

for step, writer_class in enumerate([EventsWriter, second.EventsWriter, third.EventsWriter]):
    os.makedirs(f"events_writer_paths/{step}")
    writer = writer_class(b"events_writer_paths/%d/events" % step)
    event = Event(wall_time=1, step=step)
    event.summary.value.add(tag="x", simple_value=1)
    writer.WriteEvent(event)
    writer.Close()

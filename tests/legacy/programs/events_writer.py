import os

from tensorflow.core.util import event_pb2
from tensorflow.python import pywrap_tensorflow
from tensorflow.python.util import compat

os.mkdir("events_writer")
writer = pywrap_tensorflow.EventsWriter(compat.as_bytes("events_writer/events"))
writer.InitWithSuffix(b".mine")
event = event_pb2.Event(wall_time=1, step=3)
event.summary.value.add(tag="x", simple_value=0.25)
writer.WriteEvent(event)
writer.Flush()
assert compat.as_str(writer.FileName()).endswith(".mine") and os.path.isfile(writer.FileName())
writer.Close()

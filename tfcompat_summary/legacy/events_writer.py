"""TensorFlow's C++ `EventsWriter` under each path that it has had, or ours where there is none."""

from ..environment.quirks import EVENTS_WRITER_HOMES
from ..pickles import serve_lost_names
from .engine.rows import Row

_OURS = f"{__package__}.shims.events_writer:EventsWriter"
_SOURCES = (*(f"{home}:EventsWriter" for home in EVENTS_WRITER_HOMES), _OURS)

ROWS = [Row(f"{home}.EventsWriter", _SOURCES, _OURS) for home in EVENTS_WRITER_HOMES]

serve_lost_names(__name__)  # The first release had the class here, and its pickles say so.

"""`Session.run` with a feed such as `[1.0, array([2.0])]`, which numpy 1.23 read as two numbers.

The call that numpy refuses is in TensorFlow's code, which is never rewritten.
"""

import functools
from typing import Any, Callable

from .numpy_calls import with_bare_elements


def taking_old_feeds(run: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(run)
    def run_session(
        session: Any, fetches: Any, feed_dict: Any = None, *args: Any, **kw: Any
    ) -> Any:
        try:
            return run(session, fetches, feed_dict, *args, **kw)
        except ValueError as error:  # The feeds are converted before anything runs.
            if not (feed_dict and "setting an array element with a sequence" in str(error)):
                raise
        feeds = {tensor: with_bare_elements(value) for tensor, value in feed_dict.items()}
        return run(session, fetches, feeds, *args, **kw)

    return run_session

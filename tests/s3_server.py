"""An S3 server on loopback: moto, behind a relay that counts what passes and can be taken down."""

import contextlib
import http.client
import http.server
import socketserver
import threading


class Relay(socketserver.ThreadingMixIn, http.server.HTTPServer):
    """moto forgets everything at a restart, so an outage is made here."""

    daemon_threads = True

    def __init__(self, upstream_port):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.upstream_port = upstream_port
        # Unlike S3, moto fails a read of an object that another request is replacing.
        self.upstream_lock = threading.Lock()
        self.requests, self.bytes_sent = [], 0
        self.is_down = self.loses_answers = False

    def environment(self):
        """Set all of this before any s3:// path is opened, so that nothing leaves the machine."""
        address = f"http://127.0.0.1:{self.server_port}"
        return {
            **dict.fromkeys(["AWS_ENDPOINT_URL", "FSSPEC_S3_ENDPOINT_URL", "S3_ENDPOINT"], address),
            **dict.fromkeys(["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"], "made-up"),
            **dict.fromkeys(["AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE"], "no-such-file"),
            "AWS_EC2_METADATA_DISABLED": "true",
            "AWS_DEFAULT_REGION": "us-east-1",
            "NO_PROXY": "127.0.0.1",
        }

    def handle_error(self, *_):
        """Clients are killed on purpose."""


class _Handler(http.server.BaseHTTPRequestHandler):
    protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

    def pass_on(self):
        relay, body = self.server, self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if relay.is_down:
            self.close_connection = True
            return
        relay.requests.append(self.command)
        relay.bytes_sent += len(body)
        headers = {name: value for name, value in self.headers.items() if name != "Expect"}
        upstream = http.client.HTTPConnection("127.0.0.1", relay.upstream_port)
        with relay.upstream_lock, contextlib.closing(upstream):
            upstream.request(self.command, self.path, body, headers)
            answer = upstream.getresponse()
            content = answer.read()
        if relay.loses_answers and self.command == "PUT":
            self.close_connection = True
            return
        self.send_response_only(answer.status)
        for name, value in answer.getheaders():
            if name.lower() != "connection":
                self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    do_DELETE = do_GET = do_HEAD = do_POST = do_PUT = pass_on


@contextlib.contextmanager
def serving():
    import logging

    from moto.server import ThreadedMotoServer

    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    moto = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    moto.start()
    relay = Relay(moto.get_host_and_port()[1])
    threading.Thread(target=relay.serve_forever, daemon=True).start()
    try:
        yield relay
    finally:
        relay.shutdown()
        relay.server_close()
        moto.stop()

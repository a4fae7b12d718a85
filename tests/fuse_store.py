"""`fuse_store.py KIND MOUNT STORE`: a FUSE file system that behaves like a mounted object store.

A file reaches the folder STORE only when it is closed. The kind "gcsfuse" can do everything else.
The kind "mountpoint" cannot append, rename, change modes, or read a file that is being written.
It speaks the kernel's protocol itself, as `linux/fuse.h` gives it, and needs the right to mount.
"""

import contextlib
import ctypes
import errno
import os
import struct
import subprocess
import sys
import tempfile

CALLS = {
    1: "lookup", 3: "getattr", 4: "setattr", 9: "mkdir", 10: "unlink", 12: "rename", 14: "open",
    15: "read", 16: "write", 18: "release", 20: "nothing", 25: "nothing", 26: "init",
    27: "opendir", 28: "readdir", 29: "nothing", 35: "create",
}  # fmt: skip
UNANSWERED = {2, 36, 42}  # forget, interrupt, batch_forget
DIRECT_IO, ATOMIC_TRUNCATE, DETACH = 1, 8, 2


def mount(folder):
    device, libc = os.open("/dev/fuse", os.O_RDWR), ctypes.CDLL(None, use_errno=True)
    options = f"fd={device},rootmode=40000,user_id={os.getuid()},group_id={os.getgid()}"
    if libc.mount(b"store", os.fsencode(folder), b"fuse.store", 0, options.encode()):
        os.close(device)
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return device


def unmount(folder):
    ctypes.CDLL(None).umount2(os.fsencode(folder), DETACH)


def obstacle():
    """The error that keeps this process from mounting, or None."""
    with tempfile.TemporaryDirectory() as folder:
        try:
            os.close(mount(folder))
        except OSError as error:
            return error
        unmount(folder)
    return None


@contextlib.contextmanager
def mounted(kind, folder, store):
    command = [sys.executable, __file__, kind, str(folder), str(store)]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout.readline() == b"mounted\n"
            yield
        finally:
            unmount(folder)
            server.kill()


class Store:
    def __init__(self, root, is_strict):
        self.is_strict = is_strict
        self.paths = [None, root]  # by node number
        self.unsent = {}  # The content of each node that is being written.

    def child(self, node, name):
        return os.path.join(self.paths[node], os.fsdecode(name.split(b"\0")[0]))

    def refuse_if_strict(self, condition=True):
        if self.is_strict and condition:
            raise OSError(errno.EPERM, "not on this store")

    def attributes(self, node):
        if node in self.unsent:
            mode, size = 0o100644, len(self.unsent[node])
        else:
            status = os.stat(self.paths[node])
            mode, size = status.st_mode, status.st_size
        return struct.pack("6Q10I", node, size, 0, 0, 0, 0, 0, 0, 0, mode, 1, 0, 0, 0, 4096, 0)

    def node_of(self, path):
        if path not in self.paths:
            self.paths.append(path)
        return self.paths.index(path)

    def init(self, *_):
        return struct.pack("4I2H2I", 7, 26, 0, ATOMIC_TRUNCATE, 0, 0, 2**17, 1).ljust(64, b"\0")

    def nothing(self, *_):
        return b""

    def lookup(self, node, name):
        child = self.node_of(self.child(node, name))
        return struct.pack("4Q2I", child, 0, 0, 0, 0, 0) + self.attributes(child)

    def getattr(self, node, _):
        return bytes(16) + self.attributes(node)

    def setattr(self, node, body):
        self.refuse_if_strict()
        return self.getattr(node, body)

    def mkdir(self, node, body):
        os.mkdir(self.child(node, body[8:]))
        return self.lookup(node, body[8:])

    def unlink(self, node, name):
        os.remove(self.child(node, name))
        self.paths[self.node_of(self.child(node, name))] = ""
        return b""

    def rename(self, node, body):
        self.refuse_if_strict()
        old, new, _ = body[8:].split(b"\0")
        old, new = self.child(node, old), self.child(struct.unpack_from("Q", body)[0], new)
        os.rename(old, new)
        self.paths = ["" if path == new else new if path == old else path for path in self.paths]
        return b""

    def create(self, node, body):
        self.unsent[self.node_of(self.child(node, body[16:]))] = bytearray()
        return self.lookup(node, body[16:]) + struct.pack("Q2I", 1, DIRECT_IO, 0)

    def open(self, node, body):
        (flags,) = struct.unpack_from("I", body)
        writes = bool(flags & (os.O_WRONLY | os.O_RDWR)) and node not in self.unsent
        self.refuse_if_strict(node in self.unsent or (writes and not flags & os.O_TRUNC))
        if writes:
            self.unsent[node] = bytearray(b"" if flags & os.O_TRUNC else self.content(node))
        return struct.pack("Q2I", writes, DIRECT_IO, 0)

    def content(self, node):
        if node in self.unsent:
            return bytes(self.unsent[node])
        with open(self.paths[node], "rb") as file:
            return file.read()

    def read(self, node, body):
        _, offset, size = struct.unpack_from("2QI", body)
        return self.content(node)[offset : offset + size]

    def write(self, node, body):
        _, offset, size = struct.unpack_from("2QI", body)
        self.unsent[node][offset : offset + size] = body[40:]
        return struct.pack("2I", size, 0)

    def release(self, node, body):
        if struct.unpack_from("Q", body)[0]:  # The handle is 1 for the one that writes.
            draft = os.path.join(os.path.dirname(self.paths[1]), "upload")
            with open(draft, "wb") as file:
                file.write(self.unsent.pop(node))
            os.replace(draft, self.paths[node])
        return b""

    def opendir(self, *_):
        return bytes(16)

    def readdir(self, node, body):
        _, offset, size = struct.unpack_from("2QI", body)
        unsent = [os.path.split(self.paths[other]) for other in self.unsent]
        names = {*os.listdir(self.paths[node]), *(n for d, n in unsent if d == self.paths[node])}
        answer = b""
        for number, name in list(enumerate(sorted(map(os.fsencode, names)), 1))[offset:]:
            entry = struct.pack("2Q2I", 1, number, len(name), 0) + name + bytes(-len(name) % 8)
            if len(answer + entry) > size:
                break
            answer += entry
        return answer


def serve(kind, folder, root):
    store, device = Store(root, is_strict=kind == "mountpoint"), mount(folder)
    print("mounted", flush=True)
    while True:
        try:
            request = os.read(device, 2**18)
        except OSError:  # It has been unmounted.
            return
        _, call, unique, node = struct.unpack_from("2I2Q", request)
        if call in UNANSWERED:
            continue
        answer, code = b"", 0 if call in CALLS else errno.ENOSYS
        try:
            answer = b"" if code else getattr(store, CALLS[call])(node, request[40:])
        except OSError as error:
            code = error.errno
        with contextlib.suppress(FileNotFoundError):  # The caller has given up.
            os.write(device, struct.pack("IiQ", 16 + len(answer), -code, unique) + answer)


if __name__ == "__main__":
    serve(*sys.argv[1:])

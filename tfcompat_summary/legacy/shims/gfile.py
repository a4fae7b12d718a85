"""`tf.gfile` without TensorFlow, for local files."""

import glob
import os
import shutil
from typing import IO, Any, List

from ...system.paths import PathLike, is_remote


def _local(path: PathLike) -> str:
    text = os.fsdecode(path)
    if is_remote(text):
        raise ValueError(f"without TensorFlow, tf.gfile takes only local paths, not {text}")
    return text


def _target(path: PathLike, overwrite: bool) -> str:
    if not overwrite and Exists(path):
        raise FileExistsError(f"{path} already exists; pass overwrite=True")
    return _local(path)


def GFile(name: PathLike, mode: str = "r") -> IO[Any]:
    if "b" in mode:
        return open(_local(name), mode)
    return open(_local(name), mode, encoding="utf-8", newline="")


FastGFile = Open = GFile


def Exists(filename: PathLike) -> bool:
    return os.path.exists(_local(filename))


def IsDirectory(dirname: PathLike) -> bool:
    return os.path.isdir(_local(dirname))


def ListDirectory(dirname: PathLike) -> List[str]:
    return os.listdir(_local(dirname))


def Glob(filename: Any) -> List[str]:
    patterns = filename if isinstance(filename, (list, tuple)) else [filename]
    return [path for pattern in patterns for path in glob.glob(_local(pattern))]


def Walk(top: PathLike, in_order: bool = True) -> Any:
    return os.walk(_local(top), topdown=in_order)


def MakeDirs(dirname: PathLike) -> None:
    os.makedirs(_local(dirname), exist_ok=True)


def MkDir(dirname: PathLike) -> None:
    if not IsDirectory(dirname):
        os.mkdir(_local(dirname))


def Remove(filename: PathLike) -> None:
    os.remove(_local(filename))


def DeleteRecursively(dirname: PathLike) -> None:
    shutil.rmtree(_local(dirname))


def Copy(oldpath: PathLike, newpath: PathLike, overwrite: bool = False) -> None:
    shutil.copyfile(_local(oldpath), _target(newpath, overwrite))


def Rename(oldname: PathLike, newname: PathLike, overwrite: bool = False) -> None:
    os.replace(_local(oldname), _target(newname, overwrite))

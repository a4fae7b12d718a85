"""The projector's files, which lie beside the event file and not in it."""

from typing import Any

from ..encoders.embedding import CONFIG_NAME, encode
from ..system import folders, paths
from ..values import check_tag, to_step
from .run_writer import RunWriter


def write_embedding(
    run: RunWriter, tag: str, step: Any, points: Any, labels: Any, images: Any, header: Any
) -> None:
    embedding = encode(check_tag(tag), points, labels, images, header, run.warn)
    key = f"\0embedding {tag}"  # No real tag looks like this. It only counts the steps.
    with run.lock():
        step = run.next_step([key]) if step is None else step
        step = run.tags.steps[key] = to_step(tag, step, run.warn)
        if run.options is None:
            return
        root = folders.at(run.logdir)
        place = f"{step:05d}/{paths.safe_name(tag)}"
        name = f"{tag}:{step:05d}"
        while folders.at(root.join(place)).size("tensors.tsv") is not None:
            run.warn(f"tag {tag!r}: a step has several embeddings; later ones get a +")
            place += "+"
            name += "+"
        folder = folders.at(root.join(place))
        folder.make()
        for file_name, content in embedding.files.items():
            folder.write(file_name, content)
        root.append(CONFIG_NAME, embedding.config_entry(name, place))
    run.allow_empty()

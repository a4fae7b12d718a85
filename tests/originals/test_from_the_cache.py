from helpers import needs
from originals.harness import CACHE, under_run


@needs("notb")  # This cell has neither package.
def test_tf_keras_and_tf_slim_need_not_be_installed(tmp_path):
    result = under_run("slim_and_layers", tmp_path).result
    assert result["output"] == 6
    assert [file.startswith(CACHE) for file in result["files"]] == [True, True]

"""The packages on PyPI that bring the modules which training programs import.

Anyone can publish a package under a module's name, so an import alone never installs a package.
Only a row here does, or the project's own word.
"""

import re
from typing import Dict, Optional

# Libraries ask for TensorFlow by these names, and each package overwrites the others' files.
TENSORFLOW_NAMES = ("tensorflow", "tensorflow-cpu", "tensorflow-gpu", "tf-nightly")

# Their names on PyPI are those of their modules.
_SAME_NAME = """
    albumentations ale_py annoy apache_beam astor astropy atari_py attrdict attrs autograd baselines
    bcolz bert4keras bokeh boto3 cachetools catboost category_encoders chardet click cloudpickle cma
    colorama coloredlogs colorlog configargparse configobj contextlib2 cvxopt cvxpy cycler dask
    datasets decorator deepdish deprecated dill dm_control dm_env docopt dominate dotmap easy_tf_log
    easydict editdistance edward efficientnet einops emoji faker fastdtw fasttext filelock fire
    flask ftfy funcsigs future fuzzywuzzy gdown gensim gevent glob2 gpflow graph_nets graphviz gym
    gym_minigrid gymnasium h5py hdf5storage hickle html5lib huggingface_hub humanize hyperas
    hyperopt imageio imageio_ffmpeg imagesize imgaug importlib_metadata imutils inflect ipdb
    ipykernel ipywidgets jax jieba jinja2 joblib jsonlines jsonpickle jsonschema kapre keras
    keras_applications keras_bert keras_cv keras_hub keras_multi_head keras_nlp keras_preprocessing
    keras_self_attention keras_tqdm keras_tuner langdetect larq librosa lightgbm livelossplot lmdb
    loguru lxml lz4 markdown matplotlib mido ml_collections mlflow mlxtend mne mock more_itertools
    moviepy mpi4py mpmath msgpack msgpack_numpy mujoco mujoco_py munch munkres music21 natsort
    networkx nibabel nilearn nltk nose numba numexpr numpy omegaconf onnx onnxruntime openpyxl
    optuna overrides packaging pandas parameterized pathlib2 pathos patsy pettingzoo plotly plyfile
    portpicker pprintpp pretty_midi prettytable progress psutil pyarrow pybullet pycocotools
    pydantic pydicom pydot pydotplus pydub pygame pyglet pygments pymongo pyparsing pyprind pytest
    python_speech_features pytz rasterio ray rdflib redis regex requests resampy rich rouge
    sacrebleu sacred sacremoses schedule scikeras scipy seaborn segmentation_models sentencepiece
    seqeval setproctitle setuptools shap shapely simplejson six smart_open soundfile spacy spektral
    sqlalchemy stable_baselines stable_baselines3 statsmodels stellargraph sympy tables tabulate
    tensor2tensor tensorboard tensorboard_logger tensorflow tensorflow_addons tensorflow_compression
    tensorflow_datasets tensorflow_estimator tensorflow_gan tensorflow_gnn tensorflow_graphics
    tensorflow_hub tensorflow_io tensorflow_model_optimization tensorflow_privacy
    tensorflow_probability tensorflow_ranking tensorflow_recommenders tensorflow_text tensorforce
    tensorlayer tensorpack termcolor terminaltables texttable tf2onnx tf_agents tf_keras tf_slim
    tflearn theano tifffile tokenizers toml toolz toposort torch torchvision tornado tqdm
    transformers trfl trimesh typeguard typer typing_extensions ujson unidecode urllib3 visdom wandb
    wget wordcloud wrapt xarray xgboost xlrd xlsxwriter xlwt xmltodict yacs zarr
""".split()
_OTHER_NAME = """
    absl:absl-py attr:attrs Bio:biopython Box2D:box2d-py bs4:beautifulsoup4 community:python-louvain
    cv2:opencv-python Cython:Cython dateutil:python-dateutil dopamine:dopamine-rl
    dotenv:python-dotenv faiss:faiss-cpu gin:gin-config git:GitPython google.protobuf:protobuf
    grpc:grpcio hydra:hydra-core igraph:python-igraph imblearn:imbalanced-learn IPython:ipython
    kerastuner:keras-tuner Levenshtein:python-Levenshtein mpl_toolkits:matplotlib netCDF4:netCDF4
    nrrd:pynrrd OpenGL:PyOpenGL past:future PIL:Pillow pkg_resources:setuptools png:pypng
    progressbar:progressbar2 pybullet_data:pybullet pybullet_envs:pybullet pylab:matplotlib
    pywt:PyWavelets pyximport:Cython retro:gym-retro rl:keras-rl ruamel.yaml:ruamel.yaml
    SimpleITK:SimpleITK skimage:scikit-image sklearn:scikit-learn skopt:scikit-optimize
    skvideo:scikit-video sonnet:dm-sonnet tcn:keras-tcn tensorboardX:tensorboardX tree:dm-tree
    umap:umap-learn yaml:PyYAML zmq:pyzmq
""".split()

_PACKAGES: Dict[str, str] = {
    **{module: module.replace("_", "-") for module in _SAME_NAME},
    **dict(row.split(":") for row in _OTHER_NAME),
}


def package_of(module: str) -> Optional[str]:
    """The package that brings a module such as `sklearn.svm`, or None if it is not well known."""
    names = module.split(".")
    return _PACKAGES.get(names[0]) or _PACKAGES.get(".".join(names[:2]))


def is_well_known(package: str) -> bool:
    return canonical(package) in map(canonical, _PACKAGES.values())


def canonical(package: str) -> str:
    """The one spelling of a package's name, by which indexes compare it."""
    return re.sub(r"[-_.]+", "-", package).lower()

"""The numbers of the protobuf fields that we write or read, by message.

The names are those of the `.proto` files, in capitals. Enum classes would slow the import.
"""

from types import SimpleNamespace as Numbers

# Events
Event = Numbers(
    WALL_TIME=1, STEP=2, FILE_VERSION=3, GRAPH_DEF=4, SUMMARY=5, LOG_MESSAGE=6, SESSION_LOG=7,
    TAGGED_RUN_METADATA=8, META_GRAPH_DEF=9,
)  # fmt: skip
LogMessage = Numbers(MESSAGE=2)
SessionLog = Numbers(STATUS=1, CHECKPOINT_PATH=2, MSG=3)
SessionStatus = Numbers(START=1, STOP=2, CHECKPOINT=3)  # the values of SessionLog.STATUS
TaggedRunMetadata = Numbers(TAG=1, RUN_METADATA=2)

# Summaries
Summary = Numbers(VALUE=1)
Value = Numbers(TAG=1, SIMPLE_VALUE=2, IMAGE=4, HISTO=5, AUDIO=6, NODE_NAME=7, TENSOR=8, METADATA=9)
SummaryMetadata = Numbers(PLUGIN_DATA=1, DISPLAY_NAME=2, SUMMARY_DESCRIPTION=3)
PluginData = Numbers(PLUGIN_NAME=1, CONTENT=2)
Image = Numbers(HEIGHT=1, WIDTH=2, COLORSPACE=3, ENCODED_IMAGE_STRING=4)
Audio = Numbers(
    SAMPLE_RATE=1, NUM_CHANNELS=2, LENGTH_FRAMES=3, ENCODED_AUDIO_STRING=4, CONTENT_TYPE=5
)
HistogramProto = Numbers(MIN=1, MAX=2, NUM=3, SUM=4, SUM_SQUARES=5, BUCKET_LIMIT=6, BUCKET=7)
TensorProto = Numbers(
    DTYPE=1, TENSOR_SHAPE=2, TENSOR_CONTENT=4, FLOAT_VAL=5, DOUBLE_VAL=6, INT_VAL=7, STRING_VAL=8,
    INT64_VAL=10, BOOL_VAL=11, HALF_VAL=13, UINT32_VAL=16, UINT64_VAL=17,
)  # fmt: skip
TensorShapeProto = Numbers(DIM=2)
Dim = Numbers(SIZE=1, NAME=2)

# TensorBoard's plugins
AudioPluginData = Numbers(ENCODING=2)
Encoding = Numbers(WAV=11)  # the values of AudioPluginData.ENCODING
PrCurvePluginData = Numbers(NUM_THRESHOLDS=2)
MeshPluginData = Numbers(NAME=2, CONTENT_TYPE=3, JSON_CONFIG=5, SHAPE=6, COMPONENTS=7)
HParamsPluginData = Numbers(EXPERIMENT=2, SESSION_START_INFO=3, SESSION_END_INFO=4)
# The last is ours: entries that TensorBoard cannot show, in a field that it ignores.
SessionStartInfo = Numbers(HPARAMS=1, START_TIME_SECS=5, UNSHOWN_HPARAMS=1000)
SessionEndInfo = Numbers(STATUS=1)
HparamsEntry = Numbers(KEY=1, VALUE=2)
ProtobufValue = Numbers(NULL_VALUE=1, NUMBER_VALUE=2, STRING_VALUE=3, BOOL_VALUE=4)
Layout = Numbers(CATEGORY=2)
Category = Numbers(TITLE=1, CHART=2)
Chart = Numbers(TITLE=1, MULTILINE=2, MARGIN=3)
MultilineChartContent = Numbers(TAG=1)
MarginChartContent = Numbers(SERIES=1)
Series = Numbers(VALUE=1, LOWER=2, UPPER=3)
Experiment = Numbers(HPARAM_INFOS=4, METRIC_INFOS=5)
HParamInfo = Numbers(NAME=1, TYPE=4)
MetricInfo = Numbers(NAME=1)
MetricName = Numbers(TAG=2)

# TensorFlow's graphs, and those of ONNX
MetaGraphDef = Numbers(GRAPH_DEF=2)
GraphDef = Numbers(NODE=1)
NodeDef = Numbers(NAME=1, OP=2, INPUT=3)
OnnxModelProto = Numbers(GRAPH=7)
OnnxGraphProto = Numbers(NODE=1, INITIALIZER=5, INPUT=11)
OnnxNodeProto = Numbers(INPUT=1, OUTPUT=2, NAME=3, OP_TYPE=4)
OnnxTensorProto = Numbers(NAME=8)
OnnxValueInfoProto = Numbers(NAME=1)

import tensorflow as tf
from tensorflow.contrib.tensorboard.plugins import projector

config = projector.ProjectorConfig()
config.embeddings.add(tensor_name="words", metadata_path="words.tsv")
with tf.summary.FileWriter("projector") as writer:
    tf.contrib.tensorboard.plugins.projector.visualize_embeddings(
        summary_writer=writer, config=config
    )

import tensorflow as tf
from tensorflow.contrib.tensorboard.plugins import projector

config = projector.ProjectorConfig()
config.embeddings.add(tensor_name="words", metadata_path="words.tsv")
with tf.summary.FileWriter("projector") as writer:
    writer.add_summary(tf.Summary(value=[tf.Summary.Value(tag="x", simple_value=1)]), 1)
    tf.contrib.tensorboard.plugins.projector.visualize_embeddings(
        summary_writer=writer, config=config
    )

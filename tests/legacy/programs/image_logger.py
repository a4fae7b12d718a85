import io

import numpy as np
import scipy.stats  # which used to import scipy.misc
import tensorflow as tf

file = io.BytesIO()
scipy.misc.toimage(np.array([[-1.0, 0.0, 1.0]])).save(file, format="png")
image = tf.Summary.Image(encoded_image_string=file.getvalue(), height=1, width=3)
with tf.summary.FileWriter("image_logger") as writer:
    writer.add_summary(tf.Summary(value=[tf.Summary.Value(tag="picture", image=image)]), 5)

"""`tf.contrib` from the wheel of TensorFlow 1.15.5, and the bridge to today's TensorFlow.

tree.py          its packages, which load nothing until a name is asked for
loaders.py       its modules, including the generated ones, which cannot run as they are
views.py         what its code gets when it imports TensorFlow or numpy
moved.py         where TensorFlow keeps those private names now
replacements.py  the private functions that have no new place
compiled_ops.py  twins of its compiled ops
mnist.py         its MNIST loader, without the download
"""

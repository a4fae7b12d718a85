"""Code that works on TensorFlow's graphs, with the TensorFlow that the program has imported."""

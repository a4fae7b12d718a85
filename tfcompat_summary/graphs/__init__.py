"""What needs TensorFlow's graphs. It is only ever handed the program's own TensorFlow."""

"""Runs the programs beside it in one process, which imports TensorFlow once."""

import custom_loop
import for_both_versions
import keras_fit
import saved_graph

custom_loop.main()
keras_fit.main()
for_both_versions.main()
saved_graph.main()

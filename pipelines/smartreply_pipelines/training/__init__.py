"""From examples to a model, with Keras on TensorFlow."""

import os

from platformdirs import user_cache_path

# Read once, when TensorFlow is imported.
os.environ["KERAS_BACKEND"] = "tensorflow"
os.environ["KERAS_HOME"] = str(user_cache_path("smartreply") / "keras")
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")

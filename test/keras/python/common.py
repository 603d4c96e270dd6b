"""What the scripts share. Each takes a folder, and writes NAME.keras and NAME.json there for each of its cases."""

import json
import os
import sys
from pathlib import Path

import numpy as np
import tensorflow as tf

if os.environ.get("KERAS") == "2":
    import tf_keras as keras
else:
    import keras

layers = keras.layers
IS_KERAS_2 = keras.__version__.startswith("2")
FOLDER = Path(sys.argv[1])
rng = np.random.default_rng(0)
keras.utils.set_random_seed(0)


def normal(*shape):
    return rng.normal(size=shape).round(3).astype("float32")


def describe(value):
    array = np.asarray(value)
    if array.dtype.kind in "OSU":
        values = [v.decode() if isinstance(v, bytes) else str(v) for v in array.ravel()]
        return {"shape": array.shape, "dtype": "string", "values": values}
    values = [v if np.isfinite(v) else str(v).replace("inf", "Infinity") for v in array.astype("float64").ravel()]
    return {"shape": array.shape, "dtype": "int32" if array.dtype.kind in "iu" else "float32", "values": values}


def tensor(described):
    values = described["values"] if described["dtype"] == "string" else np.array(described["values"], "float64")
    return tf.reshape(tf.constant(values, described["dtype"]), described["shape"])


def feed(model, inputs):
    tensors = [tf.constant(x) for x in inputs]
    tensors = [x if x.dtype == tf.string else tf.cast(x, port.dtype) for x, port in zip(tensors, getattr(model, "inputs", tensors))]
    is_named = len(tensors) > 1 and isinstance(model.input, dict)
    return dict(zip(sorted(model.input), tensors)) if is_named else tensors if len(tensors) > 1 else tensors[0]


def outputs_of(model, inputs):
    return [describe(output) for output in tf.nest.flatten(model(feed(model, inputs), training=False))]


def note(name, **facts):
    (FOLDER / f"{name}.json").write_text(json.dumps(facts))


def write(name, model, inputs, **more):
    outputs = outputs_of(model, inputs)
    model.save(FOLDER / f"{name}.keras")
    note(name, inputs=[describe(x) for x in inputs], outputs=outputs, **more)


def attempt(name, action):
    """Runs a case, unless this version of Keras cannot. The tests count the cases that are left."""
    try:
        action()
    except Exception as error:
        print(f"{name}: {str(error).strip()[:200]!r}")


def randomize(model, spread=0.4):
    for weight in model.weights:
        if "float" in str(getattr(weight, "dtype", "")):
            is_positive = any(word in weight.name for word in ("gamma", "variance"))
            weight.assign(rng.uniform(0.5, 1.5, weight.shape) if is_positive else rng.normal(0, spread, weight.shape))
    return model
